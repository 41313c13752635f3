import { asObject, type JsonObject } from '../../../../model/json';
import { Call } from './call';
import { type Envelope, locationOf } from './message';

/** Past this many requests that overlap, the oldest are left unanswered. */
const MOST_OPEN = 256;

/** The member of a result that tells which method it answers. */
const RESULT_KEYS: readonly [key: string, method: string][] = [
  ['content', 'tools/call'],
  ['tools', 'tools/list'],
  ['contents', 'resources/read'],
  ['resources', 'resources/list'],
  ['prompts', 'prompts/list'],
  ['messages', 'prompts/get'],
  ['protocolVersion', 'initialize'],
];
const METHODS = new Set(RESULT_KEYS.map(([, method]) => method));

export const expectsAnswer = (method: string): boolean => METHODS.has(method);

interface Request {
  readonly method: string;
  readonly call?: Call;
}

/**
 * Pairs answers with requests that a gateway logged without ids. Where calls overlap, no answer can be given to any
 * one of them, so they get an outcome only once all are answered, and only if the answers agree on it.
 */
export class Unnumbered<T extends Request> {
  private open: T[] = [];
  /** The answers to calls that overlap, each read into a call that is never emitted. */
  private answers: Call[] = [];

  constructor(private readonly settle: (call: Call) => void) {}

  get isWaiting(): boolean {
    return this.open.length > 0;
  }

  add(request: T): void {
    if (this.open.push(request) > MOST_OPEN) this.open.shift();
  }

  /** The request that an answer is for, or `shared` if it is for one of several calls. */
  take(message: JsonObject, envelope: Envelope): T | 'shared' | undefined {
    const result = asObject(message.result);
    const method = RESULT_KEYS.find(([key]) => key in result)?.[1];
    const fitting = this.open.filter((request) => method === undefined || request.method === method);
    const calls = fitting.filter(({ call }) => call);
    if (fitting.length === 1 || calls.length === 0) {
      this.open = this.open.filter((request) => request !== fitting[0]);
      if (this.answers.length > 0) this.closeIfAnswered();
      return fitting[0];
    }
    const answer = new Call(envelope, 0, '');
    answer.conclude(message, { at: locationOf(envelope.at), time: envelope.time });
    this.answers.push(answer);
    this.closeIfAnswered();
    return 'shared';
  }

  private closeIfAnswered(): void {
    const { answers } = this;
    if (answers.length < this.open.length) return;
    const [first, last] = [answers[0], answers[answers.length - 1]];
    const status = answers.every((answer) => answer.status === first.status) ? first.status : 'incomplete';
    for (const { call } of this.open) {
      if (!call) continue;
      for (const { at } of answers) call.cite(at);
      call.end(status, undefined, last);
      this.settle(call);
    }
    this.open = [];
    this.answers = [];
  }
}
