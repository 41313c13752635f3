import { asText, type JsonObject } from '../../../../model/json';
import type { Location } from '../../../../model/source';
import { counted, quote } from '../../../../model/text';
import type { Output } from '../../../format';
import type { Call, McpRule } from './call';
import { emitCall, type Vantage } from './events';
import { takeInputRequests } from './inputs';
import { type Envelope, locationOf } from './message';
import { Retries } from './retries';
import type { LatestDefinitions } from './tool-list';

/** An answered call is kept while this many more are, since a consent or a second answer may stand after it. */
const KEPT_CALLS = 256;
/** A file lists only so many notices, and one noisy rule must not crowd out the rest. */
const NOTICES_PER_RULE = 20;

const KINDS = ['request', 'result', 'error', 'notification'] as const;

/** What outlasts a connection: a server's name, tools, tasks and unfinished calls. */
export class Server {
  readonly retries = new Retries();
  readonly definitions: LatestDefinitions = new Map();
  readonly counts = { request: 0, result: 0, error: 0, notification: 0 };
  revision: string | undefined;
  private readonly tasks = new Map<string, Call>();
  private readonly unfinished = new Set<Call>();
  private finished: Call[] = [];
  private older: Call[] = [];
  private readonly noticed = new Map<McpRule, number>();
  private readonly firstAt: Location;

  constructor(
    private readonly out: Output,
    private readonly vantage: Vantage,
    /** As the carrier names it or, failing that, as it names itself. */
    public name: string | undefined,
    at: Location,
  ) {
    this.firstAt = locationOf(at);
  }

  get title(): string {
    return this.name === undefined ? 'The server' : `The server ${quote(this.name)}`;
  }

  begin(call: Call): void {
    this.unfinished.add(call);
  }

  /** No further request can continue this call. */
  settle(call: Call): void {
    if (!this.unfinished.delete(call) || this.finished.push(call) < KEPT_CALLS) return;
    this.emit(this.older);
    [this.older, this.finished] = [this.finished, []];
  }

  /** The latest answered call that is still kept and passes a test. */
  recent(test: (call: Call) => boolean): Call | undefined {
    return this.finished.findLast(test) ?? this.older.findLast(test);
  }

  notice(rule: McpRule, sentence: string, at: Location): void {
    const count = (this.noticed.get(rule) ?? 0) + 1;
    this.noticed.set(rule, count);
    if (count <= NOTICES_PER_RULE) this.out.notice({ rule, sentence, at });
  }

  task(id: unknown): Call | undefined {
    return this.tasks.get(asText(id) ?? '');
  }

  startTask(call: Call, task: JsonObject, envelope: Envelope): void {
    call.taskId = asText(task.taskId);
    call.unanswered = false;
    call.cite(envelope.at);
    this.tasks.set(call.taskId ?? '', call);
    this.updateTask(call, task, envelope);
  }

  /** Takes a task's state from its handle, a poll or a notification, in either design of tasks. */
  updateTask(call: Call, task: JsonObject, envelope: Envelope): void {
    takeInputRequests(call, task.inputRequests);
    if (task.result !== undefined || task.error !== undefined) this.endTask(call, task, envelope);
    else if (task.status === 'completed' || task.status === 'failed') {
      if (task.status === 'completed') call.carriesOn('completed its task', envelope);
      call.end(task.status, asText(task.statusMessage), envelope);
    } else if (task.status === 'cancelled') call.cancel(envelope);
  }

  endTask(call: Call, outcome: JsonObject, envelope: Envelope): void {
    call.conclude(outcome, envelope);
    if (call.status === 'completed') call.carriesOn('completed its task', envelope);
    this.tasks.delete(call.taskId ?? '');
    this.settle(call);
  }

  /** Hands its counts to the server that it turns out to be, unless it already has calls or tools of its own. */
  mergeInto(other: Server): boolean {
    if (this.unfinished.size + this.finished.length + this.older.length + this.definitions.size > 0)
      return false;
    for (const kind of KINDS) other.counts[kind] += this.counts[kind];
    return true;
  }

  finish(): void {
    this.emit([...this.older, ...this.finished, ...this.unfinished]);
    for (const [rule, count] of this.noticed) {
      if (count <= NOTICES_PER_RULE) continue;
      const sentence = `${this.title} gave cause for ${counted(count - NOTICES_PER_RULE, 'more such notice')}.`;
      this.out.notice({ rule, sentence });
    }
    const tools = [...this.definitions.keys()];
    const messages = KINDS.map((kind) => counted(this.counts[kind], kind));
    const revision = this.revision ? `, revision ${quote(this.revision)}` : '';
    this.out.notice({
      sentence: `${this.title}${revision}: ${messages.join(', ')}; ${counted(tools.length, 'tool')} listed.`,
      at: this.firstAt,
      offers: this.name !== undefined && tools.length > 0 ? { server: this.name, tools } : undefined,
    });
  }

  private emit(calls: readonly Call[]): void {
    for (const call of calls) emitCall(this.out, call, this.name, this.vantage);
  }
}
