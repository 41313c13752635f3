import { byName, ensure } from '../../../../model/arrays';
import { asObject, asText, isObject, type JsonObject } from '../../../../model/json';
import type { Location } from '../../../../model/source';
import type { Ignored, JsonFormat, JsonReader, Output, TextFormat, TextReader } from '../../../format';
import { type Unwrapped, unwrapRecord, unwrapText } from '../../mcp/carriers/wrappers';
import { LineReader } from '../../mcp/lines';
import { idKey, locationOf, traceOf } from '../../mcp/protocol/message';
import { bareMessages, NO_ID } from './bare';
import { agentName, isCard, operationOf, replyOf } from './dialects';
import type { Handoff } from './handoff';
import { A2A_INFO } from './info';
import { doubtOutcomes, pair } from './pairing';
import { A2aTraffic, type Asked } from './traffic';

/** Clients count their ids from 1, so several requests may be open under one. */
const MOST_UNDER_ONE_ID = 64;

const ANSWERED_BY_TASK = new Set(['send', 'stream', 'follow']);
const GUESSED =
  'Several open requests fit one answer, and nothing in it says whose it is. Such answers go to the latest request, and may be swapped. Where their outcomes differ, none is shown.';

interface Open extends Asked {
  readonly line: Pick<Unwrapped, 'sender' | 'recipient' | 'server' | 'url' | 'session'>;
}

function isA2a({ method, params, result }: JsonObject): boolean {
  return method === undefined
    ? replyOf(result) !== undefined
    : operationOf(method, asObject(params)) !== undefined;
}

function holdsA2a(record: JsonObject): boolean {
  if (isCard(record)) return true;
  const { messages, url } = unwrapRecord(record);
  if (messages.length > 0 || !url?.includes('/message')) return messages.some(isA2a);
  return bareMessages(record, url).some((message) => 'method' in message);
}

const cardIn = (record: JsonObject): JsonObject | undefined =>
  isCard(record)
    ? record
    : Object.values(record)
        .flatMap((value) => [value, asObject(value).body])
        .find(isCard);

/** Whether nothing on an answer's line contradicts the request's. Loggers may or may not swap the parties. */
function fits({ line: asked }: Open, line: Unwrapped): boolean {
  const agree = (a: string | undefined, b: string | undefined): boolean => !a || !b || a === b;
  const isSwapped = agree(asked.sender, line.recipient) && agree(asked.recipient, line.sender);
  const isKept = agree(asked.sender, line.sender) && agree(asked.recipient, line.recipient);
  return (
    (isSwapped || isKept) &&
    agree(asked.server, line.server) &&
    agree(asked.url, line.url) &&
    agree(asked.session, line.session)
  );
}

/** Reads the A2A messages of a log, and leaves the others to the reader of MCP. */
class A2aLineReader extends LineReader {
  private readonly a2a: A2aTraffic;
  private readonly open = new Map<string | undefined, Open[]>();
  private readonly nameOf = byName(agentName);
  /** For each answer that fitted several hand-offs, those. */
  private readonly guesses: Handoff[][] = [];

  constructor(
    private readonly output: Output,
    zone: string | undefined,
  ) {
    super(output, zone);
    this.a2a = new A2aTraffic(output);
  }

  record(value: JsonObject, at: Location): Ignored {
    const line = unwrapRecord(value);
    if (line.messages.length > 0) return this.take(line, at);
    const card = cardIn(value);
    if (!card) {
      const isAwaited = this.open.get(idKey(NO_ID))?.some((open) => fits(open, line));
      return this.take({ ...line, messages: bareMessages(value, line.url, isAwaited) }, at);
    }
    const origin = card === value ? undefined : this.name(line.url ?? line.server ?? line.sender);
    this.a2a.cards.take(card, origin, locationOf(at));
    return undefined;
  }

  override finish(): void {
    super.finish();
    doubtOutcomes(this.guesses);
    this.a2a.finish();
  }

  protected override receive(message: JsonObject, line: Unwrapped, record: Location): Ignored {
    const [at, time] = [locationOf(record), this.timeOf(line, record)];
    const id = idKey(message.id);
    if (message.method !== undefined) {
      const params = asObject(message.params);
      const operation = operationOf(message.method, params);
      if (!operation) return super.receive(message, line, record);
      const { sender, recipient, server, url, session } = line;
      const address = this.name(url);
      const agent = this.name(recipient ?? server) ?? address;
      const trace = traceOf(line.traceparent ?? asText(asObject(params.metadata).traceparent));
      const asked = this.a2a.request(operation, params, {
        at,
        time,
        sender: this.name(sender),
        agent,
        address,
        trace,
      });
      const waiting = ensure(this.open, id, () => []);
      if (waiting.push({ ...asked, line: { sender, recipient, server, url, session } }) > MOST_UNDER_ONE_ID)
        waiting.shift();
      return undefined;
    }

    const waiting = this.open.get(id) ?? [];
    const reply = replyOf(message.result);
    const { asked, rivals } = pair(
      waiting.filter((open) => fits(open, line)),
      reply,
    );
    const isError = isObject(message.error);
    const isOwn = reply || (asked && (isError || !ANSWERED_BY_TASK.has(asked.operation)));
    if (!isOwn)
      return 'jsonrpc' in message ? super.receive(message, line, record) : 'an error of no recorded request';
    if (rivals && this.guesses.push(rivals.flatMap(({ handoff }) => handoff ?? [])) === 1)
      this.output.notice({ sentence: GUESSED, at });
    if (isError) asked?.handoff?.fail(message.error, { at, time });
    const ignored = isError ? undefined : this.a2a.result(asked, message.result, { at, time });
    const goesOn = asked?.operation === 'stream' && asked.handoff?.isOpen && !reply?.isFinal;
    if (asked && !goesOn) waiting.splice(waiting.indexOf(asked), 1);
    if (waiting.length === 0) this.open.delete(id);
    return ignored;
  }

  private name(address: string | undefined): string | undefined {
    return address === undefined ? undefined : this.nameOf(address);
  }
}

export const a2aLines: JsonFormat = {
  ...A2A_INFO,
  id: 'a2a',
  title: 'A2A messages as JSON lines, with AP2 mandates',
  foundAt:
    "A proxy's or an agent's log: JSON-RPC messages, HTTP+JSON and webhook bodies and agent cards, bare or under any key beside a time, a sender, a recipient or a URL. MCP messages among them are read too.",
  framing: 'json',
  detect(records): number {
    if (records.some(({ value }) => 'jsonrpc' in value && isA2a(value))) return 0.92;
    // Above wrapped MCP, which this reader takes as well, and below a format that knows its wrapper.
    return records.some(({ value }) => holdsA2a(value)) ? 0.47 : 0;
  },
  open(out, { zone }): JsonReader {
    const reader = new A2aLineReader(out, zone);
    return {
      read: (record) => reader.record(record.value, record),
      stray: (record) => reader.text(record),
      finish: () => reader.finish(),
    };
  },
};

export const a2aText: TextFormat = {
  ...A2A_INFO,
  id: 'a2a-text',
  title: 'A2A messages in a text log',
  foundAt:
    'A debug log or a saved event stream in which each JSON-RPC message stands on one line, after any prefix.',
  framing: 'text',
  detect: (lines) =>
    lines.some((line) => !/^\s*[{"]/.test(line) && unwrapText(line).messages.some(isA2a)) ? 0.42 : 0,
  open(out, { zone }): TextReader {
    const reader = new A2aLineReader(out, zone);
    return { read: (record) => reader.text(record), finish: () => reader.finish() };
  },
};
