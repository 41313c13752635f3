import { ensure } from '../../../../model/arrays';
import { asObject, asText, isObject, type JsonObject } from '../../../../model/json';
import { quote } from '../../../../model/text';
import { elapsed, parseTime } from '../../../../model/time';
import type { Ignored } from '../../../format';
import { answerCall, challengeText, failCall, type HttpFailure } from './answers';
import { type Call, describeRequest, signatureOf } from './call';
import { DUPLICATE, Duplicates } from './duplicates';
import { FloodWatch } from './floods';
import { checkMirrors } from './headers';
import { takeInputResponses } from './inputs';
import { type Envelope, idKey, isClientAnswer, isServersRequest, META } from './message';
import { type Open, OpenRequests } from './open-requests';
import type { Server } from './server';
import { ServerRequests, type Waiting } from './server-requests';
import { ToolList } from './tool-list';
import { expectsAnswer, Unnumbered } from './unnumbered';

/** What a connection asks of the capture that it is part of. */
export interface Capture {
  newCall(connection: Connection, message: JsonObject, envelope: Envelope): Call;
  /** The server that a connection turns out to lead to, once it has named itself. */
  identify(server: Server, info: unknown): Server;
}

const NO_CALLS: ReadonlySet<Call> = new Set();

/** One run of ids between a client and a server. It pairs requests with answers, and both with calls. */
export class Connection {
  session: string | undefined;
  private readonly settle = (call: Call): void => {
    this.running.delete(call);
    this.duplicates.answered(call);
    this.server.settle(call);
  };
  private readonly open = new OpenRequests(this.settle);
  private readonly unnumbered = new Unnumbered<Open>(this.settle);
  private readonly asked = new ServerRequests();
  private readonly floods = new FloodWatch();
  /** By credential, since a server may show each one other tools. */
  private readonly lists = new Map<string | undefined, ToolList>();
  private readonly byProgressToken = new Map<unknown, Call>();
  /** The calls that await an answer and are not cancelled. */
  private readonly running = new Set<Call>();
  private readonly duplicates = new Duplicates();
  /** What the server last called itself. */
  private speaker: unknown;
  private latest: Call | undefined;
  private openPrompts = 0;
  private capabilities: JsonObject | undefined;
  private client: string | undefined;
  private revision: string | undefined;

  constructor(
    private readonly capture: Capture,
    public server: Server,
  ) {}

  receive(message: JsonObject, envelope: Envelope): Ignored {
    const { method } = message;
    const id = idKey(message.id);
    let ignored: Ignored;
    let kind: keyof Server['counts'] = 'request';
    if (typeof method !== 'string') {
      kind = message.error === undefined || message.error === null ? 'result' : 'error';
      ignored = this.response(id, message, envelope);
    } else if (id === undefined && !expectsAnswer(method)) {
      kind = 'notification';
      ignored = this.notification(method, asObject(message.params), envelope);
    } else if (isServersRequest(method, envelope.from)) {
      this.asked.ask(this.server, id ?? '', message, this.waiting(envelope), envelope);
    } else this.request(scoped(id ?? '', envelope), method, message, envelope);
    this.server.counts[kind]++;
    return ignored;
  }

  /** An HTTP status in place of the answer to a request. */
  fail(request: JsonObject, failure: HttpFailure, envelope: Envelope): void {
    const open = this.open.take(scoped(idKey(request.id) ?? '', envelope), undefined, envelope);
    if (!open || open === 'shared') return;
    this.release(open);
    if (open.call) {
      failCall(this.server, open.call, failure, envelope);
      if (!open.call.unanswered) this.duplicates.answered(open.call);
    } else if (failure.status === 403) {
      const sentence = `${this.server.title} refused ${quote(open.method)} with ${challengeText(failure)}.`;
      this.server.notice('mcp-auth-step-up', sentence, envelope.at);
    }
  }

  close(): void {
    this.floods.close(this.server);
  }

  private request(key: string, method: string, message: JsonObject, envelope: Envelope): void {
    const params = asObject(message.params);
    const meta = asObject(params._meta);
    if (method === 'initialize' && !envelope.cut) {
      this.capabilities = isObject(params.capabilities) ? params.capabilities : undefined;
      this.client = asText(asObject(params.clientInfo).name);
    }
    if (META.revision in meta) this.revision = this.server.revision = asText(meta[META.revision]);
    let call: Call | undefined;
    if (method === 'tools/call' || method === 'resources/read') {
      call = this.call(key, method, message, envelope);
      if (!call) return;
    } else if (method === 'prompts/get') this.openPrompts++;
    else if (method === 'tasks/cancel') this.server.task(params.taskId)?.cancel(envelope);
    else if (method === 'tasks/update') {
      const task = this.server.task(params.taskId);
      if (task) takeInputResponses(task, params.inputResponses, envelope);
    }

    const open: Open = {
      method,
      params: call ? meta : params,
      call,
      credential: envelope.exchange?.credential,
    };
    // Over HTTP such a message is a notification, and its exchange says what became of it.
    if (message.id === undefined && !envelope.exchange) this.unnumbered.add(open);
    else this.open.add(key, open);
  }

  /** The call that a request starts or continues. Nothing if it is a second copy of an open request. */
  private call(key: string, method: string, message: JsonObject, envelope: Envelope): Call | undefined {
    const { server } = this;
    const params = asObject(message.params);
    const meta = asObject(params._meta);
    const fields = describeRequest(method, params, envelope.cut === true);
    const signature = signatureOf(fields);
    const twin = this.open.call(key);
    if (signature && twin?.signature === signature && !twin.isCancelled && message.id !== undefined) {
      twin.cite(envelope.at);
      twin.lead(
        DUPLICATE,
        'The request is on record twice under one id: it was delivered twice or logged twice.',
      );
      return undefined;
    }

    const list = this.list(envelope.exchange?.credential);
    const resumed = server.retries.resume(params, fields, envelope);
    const call = resumed ?? this.capture.newCall(this, message, envelope);
    call.request(message.id, fields, meta, envelope);
    if (!resumed) {
      server.begin(call);
      call.client = asText(asObject(meta[META.client]).name) ?? this.client;
      call.revision = this.revision;
      list.judge(call, asText(params.name) ?? '');
      this.floods.close(server, call);
      this.duplicates.sent(call, this.capabilities && key && !call.exchange?.scope ? key : undefined);
      if (server.retries.isReplay(params))
        call.lead(DUPLICATE, 'The request carries the state of an input round that was already answered.');
    }
    takeInputResponses(call, params.inputResponses, envelope);
    const mirrored = envelope.exchange?.mirrored;
    if (mirrored) checkMirrors(call, mirrored, method, params, list.definition(fields.operation ?? ''));
    if (meta.progressToken !== undefined) this.byProgressToken.set(meta.progressToken, call);
    this.running.add(call);
    this.latest = call;
    return call;
  }

  private response(id: string | undefined, message: JsonObject, envelope: Envelope): Ignored {
    const key = scoped(id ?? '', envelope);
    const { from } = envelope;
    const isAsked = id !== undefined && this.asked.has(id);
    const isClients = from ? from === 'client' : isClientAnswer(message, isAsked);
    if (isAsked && (isClients || (!from && !this.open.has(key))))
      return this.asked.answer(this.server, id, message, envelope);
    let open = isClients || id === undefined ? undefined : this.open.take(key, message, envelope);
    if (!open && !isClients && this.unnumbered.isWaiting) open = this.unnumbered.take(message, envelope);
    if (open === 'shared') return undefined;
    if (!open && id === undefined) return 'an error that names no request';
    if (!open) return isClients ? 'an answer to no recorded request' : this.strayAnswer(message, envelope);
    this.release(open);

    const result = asObject(message.result);
    const info = result.serverInfo ?? asObject(result._meta)[META.server];
    if (info !== undefined) this.hear(info, envelope);
    const { server } = this;
    const { method, params, call } = open;
    if (call) {
      answerCall(server, call, message, envelope);
      this.duplicates.answered(call);
    } else if (method === 'initialize') {
      this.revision = asText(result.protocolVersion);
      server.revision = this.revision ?? server.revision;
    } else if (method === 'tools/list' && message.error === undefined) {
      for (const name of this.list(open.credential).update(result.tools, params.cursor, envelope))
        server.notice(
          'mcp-tool-changed',
          `${server.title} changed the definition of ${quote(name)}.`,
          envelope.at,
        );
    } else if (method.startsWith('tasks/')) {
      const task = server.task(params.taskId);
      // A request for the result can fail by itself, as when the task has expired.
      const isOutcome = method === 'tasks/result' && asObject(message.error).code !== -32602;
      if (task && isOutcome) server.endTask(task, message, envelope);
      else if (task) server.updateTask(task, result, envelope);
    }
    return undefined;
  }

  private hear(info: unknown, { exchange }: Envelope): void {
    const { name } = asObject(info);
    // With no handshake to part them, one file may run on from one server to the next.
    if (!exchange && name !== (this.speaker ?? name)) this.lists.clear();
    this.speaker = name;
    this.server = this.capture.identify(this.server, info);
  }

  private strayAnswer(message: JsonObject, envelope: Envelope): Ignored {
    const isOutcome = Array.isArray(asObject(message.result).content);
    const call = isOutcome ? this.answered(message.id, envelope) : undefined;
    if (!call) return 'an answer to no recorded request';
    call.cite(envelope.at);
    // Either may be another server's, so an outcome stands only if both give it.
    const hasFailed = asObject(message.result).isError === true;
    if (call.status === (hasFailed ? 'completed' : 'failed')) call.end('incomplete', undefined, envelope);
    call.lead(DUPLICATE, 'Two answers to this request are on record, so the tool may have run twice.');
    return undefined;
  }

  private notification(method: string, params: JsonObject, envelope: Envelope): Ignored {
    if (method.endsWith('/list_changed') && method !== 'notifications/roots/list_changed') {
      this.floods.notified(this.server, envelope);
    } else if (method === 'notifications/progress') {
      const call = this.byProgressToken.get(params.progressToken);
      if (!call) return 'progress of no recorded call';
      if (envelope.from !== 'client') call.carriesOn('went on reporting progress', envelope);
    } else if (method === 'notifications/cancelled') return this.cancelled(params.requestId, envelope);
    else if (method.startsWith('notifications/tasks')) {
      const task = this.server.task(params.taskId);
      if (task) this.server.updateTask(task, params, envelope);
    } else return 'a notification that concerns no call';
    return undefined;
  }

  private cancelled(id: unknown, envelope: Envelope): Ignored {
    const key = idKey(id) ?? '';
    const isServers = envelope.from ? envelope.from === 'server' : this.asked.has(key) && !this.open.has(key);
    if (isServers) return undefined;
    const call = this.open.call(scoped(key, envelope));
    if (call) {
      call.cancel(envelope);
      this.running.delete(call);
      return undefined;
    }
    // An HTTP exchange is read whole, so its answer stands before a cancellation that came first.
    const ended = envelope.exchange && this.answered(id, envelope);
    const [at, end] = [envelope.time, ended?.endedAt].map((time) =>
      time === undefined ? time : parseTime(time),
    );
    if (!ended || !at || !end || elapsed(at, end) <= 0) return 'a cancellation of no open call';
    ended.cancel(envelope);
    if (ended.status === 'completed') ended.carriesOn('answered it with a result', envelope);
    return undefined;
  }

  private answered(id: unknown, { exchange }: Envelope): Call | undefined {
    return this.server.recent(
      (call) =>
        call.session === this.session && call.ids.at(-1) === id && call.exchange?.scope === exchange?.scope,
    );
  }

  private release(open: Open): void {
    if (open.method === 'prompts/get') this.openPrompts--;
    if (open.call) {
      this.running.delete(open.call);
      this.byProgressToken.delete(open.params.progressToken);
    }
  }

  private list(credential: string | undefined): ToolList {
    // A session keeps its tools when its token is renewed.
    const key = this.capabilities ? undefined : credential;
    return ensure(this.lists, key, () => new ToolList(this.server.definitions));
  }

  private waiting({ exchange }: Envelope): Waiting {
    const { latest, capabilities, running } = this;
    const isOnStream = exchange !== undefined && latest?.exchange === exchange;
    if (isOnStream) return { calls: new Set([latest]), latest, hasOther: false, capabilities };
    return {
      calls: exchange?.scope ? NO_CALLS : running,
      latest,
      hasOther: this.openPrompts > 0,
      capabilities,
    };
  }
}

function scoped(id: string, { exchange }: Envelope): string {
  return exchange?.scope ? `${exchange.scope} ${id}` : id;
}
