import { asArray, asObject, asText, canonicalJson, isObject, type JsonObject } from '../../../../model/json';
import { textDigest } from '../../../calls/describe';

export type Operation = 'send' | 'stream' | 'follow' | 'list' | 'webhook' | 'other';

const OPERATIONS = new Map<string, Operation>(
  (
    [
      ['send', 'message/send SendMessage tasks/send'],
      ['stream', 'message/stream SendStreamingMessage tasks/sendSubscribe'],
      ['follow', 'tasks/get GetTask tasks/cancel CancelTask tasks/resubscribe SubscribeToTask'],
      [
        'webhook',
        'tasks/pushNotificationConfig/set tasks/pushNotification/set CreateTaskPushNotificationConfig',
      ],
      ['list', 'ListTasks'],
      ['other', 'GetExtendedAgentCard agent/getAuthenticatedExtendedCard'],
      ['other', 'GetTaskPushNotificationConfig tasks/pushNotificationConfig/get tasks/pushNotification/get'],
      ['other', 'ListTaskPushNotificationConfigs tasks/pushNotificationConfig/list'],
      ['other', 'DeleteTaskPushNotificationConfig tasks/pushNotificationConfig/delete'],
    ] as const
  ).flatMap(([operation, names]) => names.split(' ').map((name) => [name, operation] as const)),
);

/** What the HTTP+JSON binding adds to an agent's address. */
const REST_PATH =
  /(?:\/v1)?\/(?:message:(send|stream)|tasks\/[^/:]+(?::cancel|:subscribe|(\/pushNotificationConfigs))?)$/;
const CARD_PATH = /\/\.well-known\/agent(?:-card)?\.json$/;

/** The operation that a JSON-RPC method names, if it is A2A's. MCP has `tasks/get` too, but with a `taskId`. */
export function operationOf(method: unknown, params: JsonObject): Operation | undefined {
  const operation = OPERATIONS.get(method as string);
  if (operation === 'follow')
    return params.id === undefined && params.name === undefined ? undefined : operation;
  return operation === 'send' || operation === 'stream'
    ? isObject(params.message)
      ? operation
      : undefined
    : operation;
}

export const pathOf = (url: string): string => url.replace(/[?#].*/s, '').replace(/%3A/gi, ':');

export function restOperation(verb: string, path: string): Operation | undefined {
  if (verb === 'GET' && path.endsWith('/tasks')) return 'list';
  const [isRest, sending, webhook] = REST_PATH.exec(path) ?? [];
  if (!isRest || ((sending || webhook) && verb !== 'POST')) return undefined;
  return (sending as Operation | undefined) ?? (webhook ? 'webhook' : 'follow');
}

/** Names an agent by its host and path, or leaves a label as it is. The query and the user part may hold secrets. */
export function agentName(address: string): string {
  if (!/^https?:\/\//i.test(address) || !URL.canParse(address)) return address;
  const { host, pathname } = new URL(address);
  const path = pathname
    .replace(CARD_PATH, '')
    .replace(REST_PATH, '')
    .replace(/(?:\/(?:a2a|jsonrpc|rpc|v1)){0,3}\/?$/, '')
    .replace(/[^/]{20,}/g, (part) => (/\d/.test(part) ? `…${textDigest(part).slice(0, 6)}` : part));
  return host + path;
}

export interface Part {
  readonly text?: string;
  readonly data?: unknown;
  readonly file?: string;
}

function partOf(value: unknown, isProto: boolean): Part {
  const part = asObject(value);
  if (typeof part.text === 'string') return { text: part.text };
  if (part.data !== undefined) return { data: isProto ? (asObject(part.data).data ?? part.data) : part.data };
  const file = isObject(part.file) ? part.file : part;
  const bytes = asText(file.bytes ?? file.raw ?? file.fileWithBytes);
  const name = asText(file.uri ?? file.url ?? file.fileWithUri ?? file.name ?? file.filename) ?? 'unnamed';
  return { file: bytes ? `${name} sha256:${textDigest(bytes)}` : name };
}

/** The parts of a message or an artifact, the same in every dialect. */
export function partsOf({ parts, content }: JsonObject): Part[] {
  return asArray(parts ?? content).map((part) => partOf(part, parts === undefined));
}

export function textOf(parts: readonly Part[], separator = '\n'): string {
  return parts
    .map(({ text, data, file }) => text ?? (file ? `[file ${file}]` : canonicalJson(data)))
    .join(separator);
}

/** Whether a message is the client's. */
export const isSent = ({ role }: JsonObject): boolean => role === 'user' || role === 'ROLE_USER';

/** One answer or stream item. */
export interface Reply {
  readonly taskId?: string;
  readonly contextId?: string;
  /** In the spelling of 0.3. A plain message has none. */
  readonly state?: string;
  readonly message?: JsonObject;
  readonly artifacts: readonly JsonObject[];
  readonly history: readonly JsonObject[];
  readonly isChunk: boolean;
  readonly isFinal: boolean;
}

function stateOf(state: unknown): string | undefined {
  return asText(state)
    ?.toLowerCase()
    .replace(/^task_state_/, '')
    .replace('_', '-')
    .replace('cancelled', 'canceled');
}

/** Reads a task, a message, a status update or an artifact update, bare (0.3) or under its key (1.0). */
export function replyOf(value: unknown): Reply | undefined {
  const outer = asObject(value);
  const wrapped = outer.task ?? outer.message ?? outer.msg ?? outer.statusUpdate ?? outer.artifactUpdate;
  const body = isObject(wrapped) ? wrapped : outer;
  const status = asObject(body.status);
  const isMessage =
    'role' in body && (Array.isArray(body.parts) || ('messageId' in body && 'content' in body));
  const taskId = asText(body.taskId ?? (isMessage ? undefined : body.id));
  if (!isMessage && (taskId === undefined || (status.state === undefined && !isObject(body.artifact))))
    return undefined;
  return {
    taskId,
    contextId: asText(body.contextId ?? body.sessionId),
    state: stateOf(status.state),
    message: isMessage ? body : isObject(status.message) ? status.message : undefined,
    artifacts: isObject(body.artifact) ? [body.artifact] : asArray(body.artifacts).filter(isObject),
    history: asArray(body.history).filter(isObject),
    isChunk: body.append === true,
    isFinal: body.final === true || (isMessage && taskId === undefined),
  };
}

/** Where a task's updates are to be sent, without the query, which may hold a token. */
export function webhookOf(holder: JsonObject): string | undefined {
  const config =
    holder.taskPushNotificationConfig ??
    holder.pushNotificationConfig ??
    holder.pushNotification ??
    holder.config ??
    holder;
  const url = asText(asObject(asObject(config).pushNotificationConfig ?? config).url);
  if (url === undefined || !URL.canParse(url)) return undefined;
  const { protocol, host, pathname } = new URL(url);
  return `${protocol}//${host}${pathname}`;
}

export function isCard(value: unknown): value is JsonObject {
  if (!isObject(value) || typeof value.name !== 'string') return false;
  if (Array.isArray(value.supportedInterfaces)) return true;
  return typeof value.url === 'string' && isObject(value.capabilities);
}
