import { asObject, type JsonObject } from '../../../../model/json';
import { Call } from './call';
import type { Envelope } from './message';

/** Past this many requests that overlap, the oldest are left unanswered. */
const MOST_OPEN = 256;
const MOST_CITED = 16;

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
 * Ends calls with answers that name none of them, each read into a call of its own. Where calls overlap, no answer
 * can be given to any one, so they get an outcome only if the answers agree on it.
 */
export function shareAnswers(calls: readonly Call[], answers: readonly Call[]): void {
  const last = answers[answers.length - 1];
  const status = answers.every((answer) => answer.status === last.status) ? last.status : 'incomplete';
  const mayNotHaveRun = status === 'incomplete' && answers.some((answer) => answer.status === 'not_started');
  const cited = answers.slice(-MOST_CITED);
  for (const call of calls) {
    for (const { at } of cited) call.cite(at);
    call.end(status, calls.length === 1 ? last.output : undefined, last);
    call.unanswered = mayNotHaveRun;
  }
}

/** Pairs answers with requests that have no ids, or all the same one. */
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

  /** The call that was logged together with an answer, in one record or one HTTP exchange. */
  takeOwn({ at, exchange }: Envelope): T | undefined {
    const { call } = this.open.at(-1) ?? {};
    const isOwn = exchange ? call?.exchange === exchange : call?.at.offset === at.offset;
    return isOwn ? this.open.pop() : undefined;
  }

  /** The request that an answer is for, or `shared` if it is for one of several calls. */
  take(message: JsonObject, envelope: Envelope): T | 'shared' | undefined {
    const result = asObject(message.result);
    const method = RESULT_KEYS.find(([key]) => key in result)?.[1];
    const fitting = this.open.filter((request) => method === undefined || request.method === method);
    if (fitting.length === 1 || !fitting.some(({ call }) => call)) {
      this.open = this.open.filter((request) => request !== fitting[0]);
      if (this.answers.length > 0) this.closeIfAnswered();
      return fitting[0];
    }
    const answer = new Call(envelope, 0, undefined);
    if (result.task === undefined) answer.conclude(message, envelope);
    this.answers.push(answer);
    this.closeIfAnswered();
    return 'shared';
  }

  private closeIfAnswered(): void {
    const { answers } = this;
    if (answers.length < this.open.length) return;
    const calls = this.open.flatMap(({ call }) => call ?? []);
    shareAnswers(calls, answers);
    for (const call of calls) this.settle(call);
    this.open = [];
    this.answers = [];
  }
}
