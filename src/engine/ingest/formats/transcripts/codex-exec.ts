import { asObject, asText, type JsonObject } from '../../../model/json';
import { InputError } from '../../../model/limits';
import {
  type Ignored,
  type JsonFormat,
  type JsonReader,
  type JsonRecord,
  type Output,
  share,
  type TextRecord,
} from '../../format';
import { annotate, callOf, endItem } from './codex-thread-items';
import { Ledger, REPEATED, type Turn, timeOf } from './ledger';

const ID = 'codex-exec';
const ITEM_EVENT = /^item\.(?:started|updated|completed)$/;
/** The app-server's names for the items that are calls. */
const TYPES = new Map<unknown, string>([
  ['command_execution', 'commandExecution'],
  ['file_change', 'fileChange'],
  ['mcp_tool_call', 'mcpToolCall'],
  ['collab_tool_call', 'collabAgentToolCall'],
  ['web_search', 'webSearch'],
]);

function asThreadItem(item: JsonObject, type: string): JsonObject {
  // A command that is still running when the turn ends is closed with no exit code.
  const isRunning =
    item.status === 'in_progress' ||
    (type === 'commandExecution' && item.status === 'completed' && item.exit_code === null);
  return {
    type,
    status: isRunning ? 'inProgress' : item.status,
    command: item.command,
    aggregatedOutput: item.aggregated_output,
    exitCode: item.exit_code,
    changes: item.changes,
    server: item.server,
    tool: item.tool,
    arguments: item.arguments,
    result: item.result,
    error: item.error,
    query: item.query,
    receiverThreadIds: item.receiver_thread_ids,
  };
}

class ExecReader implements JsonReader {
  private readonly ledger: Ledger;
  private turn: Turn = {};

  constructor(out: Output) {
    this.ledger = new Ledger(out, ID, 'Codex');
  }

  read(record: JsonRecord): Ignored {
    const { ledger } = this;
    const line = record.value;
    if (line.type === 'thread.started') {
      // Each run counts its items from 0, also one that resumes a thread.
      ledger.finish();
      this.turn = { session: asText(line.thread_id) };
      return undefined;
    }
    const raw = asObject(line.item);
    const type = TYPES.get(raw.type ?? raw.item_type);
    if (!type) return 'a message without a call';
    if (line.type === 'item.updated') return 'a progress event';
    const item = asThreadItem(raw, type);
    const described = callOf(item);
    if (!described) return 'a message without a call';
    const id = asText(raw.id);
    const time = timeOf(line.timestamp);
    const isEnd = line.type === 'item.completed';
    const open = isEnd ? ledger.find(this.turn.session, id) : undefined;
    const call = open?.event.unanswered
      ? open
      : ledger.begin(record, this.turn, { id, name: described.name, args: described.args, time });
    if (!call) return REPEATED;
    if (isEnd) endItem(ledger, call, record, item, described, time);
    annotate(call, item, described);
    return undefined;
  }

  /** A CI log has Codex's standard error between the records. */
  stray({ text }: TextRecord): Ignored {
    if (/"type":\s*"item\./.test(text)) throw new InputError('the line is not a JSON object');
    return 'other output of the job';
  }

  finish(): void {
    this.ledger.finish();
  }
}

const isExecLine = ({ value }: JsonRecord): boolean =>
  value.type === 'thread.started'
    ? typeof value.thread_id === 'string'
    : typeof (asObject(value.item).type ?? asObject(value.item).item_type) === 'string' &&
      ITEM_EVENT.test(asText(value.type) ?? '');

export const codexExec: JsonFormat = {
  id: ID,
  title: 'Codex exec events',
  foundAt: 'The output of `codex exec --json`, of the Codex SDK, and of CI jobs that run them.',
  carries: ['tool'],
  proves: 'Each command, file change and MCP call that Codex reports, with its result.',
  cannotProve:
    'What was asked, when, under which policy, who approved, or any effect. A call that a hook blocked is left out.',
  framing: 'json',
  detect: (records) => share(records, isExecLine),
  open: (out) => new ExecReader(out),
};
