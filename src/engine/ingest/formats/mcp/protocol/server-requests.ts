import { asObject, type JsonObject } from '../../../../model/json';
import type { Ignored } from '../../../format';
import type { Call, Input } from './call';
import { addInput, answerForCall, answerInput, inputNoun, inputOf } from './inputs';
import { type Envelope, META } from './message';
import type { Server } from './server';

/** What the client was waiting for when a server's request came. */
export interface Waiting {
  /** The calls that the request may belong to. */
  readonly calls: ReadonlySet<Call>;
  readonly latest: Call | undefined;
  /** Whether another request was open that a server may need input for. */
  readonly hasOther: boolean;
  /** What the client declared, if the capture shows it. */
  readonly capabilities: JsonObject | undefined;
}

interface Asked {
  readonly input?: Input;
  readonly call?: Call;
  readonly isSure?: boolean;
}

/** The requests that a server sends in revisions before 2026-07-28. No field of theirs names a call. */
export class ServerRequests {
  private readonly open = new Map<string, Asked>();

  has(key: string): boolean {
    return this.open.has(key);
  }

  ask(server: Server, key: string, message: JsonObject, waiting: Waiting, envelope: Envelope): void {
    const method = message.method as string;
    if (method !== 'elicitation/create' && method !== 'sampling/createMessage') {
      this.open.set(key, {});
      return;
    }
    const params = asObject(message.params);
    const input = inputOf(method, params);
    const { calls, latest, hasOther, capabilities } = waiting;
    const task = server.task(asObject(asObject(params._meta)[META.task]).taskId);
    const call = task ?? (latest && calls.has(latest) ? latest : calls.values().next().value);
    this.open.set(key, { input, call, isSure: task !== undefined || (calls.size === 1 && !hasOther) });
    if (call) {
      addInput(call, `request ${key}`, input);
      call.cite(envelope.at);
    }

    const capability = method.slice(0, method.indexOf('/'));
    const isUndeclared = capabilities !== undefined && !(capability in capabilities);
    if (!isUndeclared && (call || hasOther)) return;
    const why = isUndeclared ? `although the client had not offered ${capability}` : 'outside any call';
    const sentence = `${server.title} sent the ${inputNoun(input)} ${why}.`;
    if (call) call.lead('mcp-unsolicited-request', sentence);
    else server.notice('mcp-unsolicited-request', sentence, envelope.at);
  }

  answer(server: Server, key: string, { result }: JsonObject, envelope: Envelope): Ignored {
    const { input, call, isSure } = this.open.get(key) ?? {};
    this.open.delete(key);
    if (!input) return undefined;
    if (call && isSure) {
      answerForCall(call, input, result, envelope);
      return undefined;
    }
    const accepted = answerInput(input, result);
    if (!accepted) return undefined;
    call?.cite(envelope.at);
    call?.lead(
      'mcp-accepted-request',
      `${accepted} Other requests were open, and it may belong to one of them.`,
    );
    if (!call) server.notice('mcp-accepted-request', accepted, envelope.at);
    return undefined;
  }
}
