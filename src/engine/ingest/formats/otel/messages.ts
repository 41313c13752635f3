import { asArray, asObject, asText, isObject, type JsonObject } from '../../../model/json';
import type { Location } from '../../../model/source';
import { type Answer, vercelAnswers } from './answers';
import { decoded, excerpt } from './values';

export interface ToolRequest {
  readonly id?: string;
  readonly name: string;
  readonly args: unknown;
}

/** What a model was told of a call. */
export interface ToolResult {
  readonly id: string;
  readonly text?: string;
  readonly status: 'completed' | 'failed' | 'denied' | 'not_started';
  readonly isByPerson?: boolean;
  /** The span that shows it. */
  at?: Location;
}

export interface ModelInput {
  /** The last thing that the user said. Earlier messages are history, which earlier spans account for. */
  asked?: string;
  /** Other messages follow what the user said, so it was said before this request. */
  isEcho?: boolean;
  /** The results that end the conversation so far. */
  readonly results: ToolResult[];
  /** The calls that the end of the conversation answers. */
  awaited?: ToolRequest[];
  answers?: Answer[];
}

const FLAT_KEY = /^(\d+)\.(?:message\.)?(?:(tool_calls|contents)\.(\d+)\.(?:.+\.)?)?(\w+)$/;

/** Rebuilds messages from attributes such as `llm.input_messages.0.message.role`. */
export function unflattened(attributes: JsonObject, prefix: string): JsonObject[] | undefined {
  const messages: JsonObject[] = [];
  for (const key in attributes) {
    const match = key.startsWith(prefix) ? FLAT_KEY.exec(key.slice(prefix.length)) : null;
    if (!match || match[4] === '__proto__') continue;
    const [, index, list, position, field] = match;
    messages[Number(index)] ??= {};
    let holder = messages[Number(index)];
    if (list) {
      if (!isObject(holder[list])) holder[list] = Object.create(null);
      const items = holder[list] as Record<string, JsonObject>;
      items[position] ??= {};
      holder = items[position];
    }
    holder[field] = attributes[key];
  }
  if (messages.length === 0) return undefined;
  const found = Object.values(messages);
  for (const message of found) {
    message.content ??= Object.values(asObject(message.contents));
    message.tool_calls = Object.values(asObject(message.tool_calls));
  }
  return found;
}

const WRAPPERS = ['messages', 'contents', 'choices', 'generations', 'output', 'input', 'message', 'kwargs'];

/** The messages in a request, a response or a list, in the shapes of the common model APIs and of LangChain. */
function messagesIn(value: unknown, found: JsonObject[] = [], depth = 0): JsonObject[] {
  if (depth > 8) return found;
  if (Array.isArray(value)) for (const item of value) messagesIn(item, found, depth + 1);
  else if (!isObject(value)) return found;
  else if (value.role !== undefined) found.push(value);
  else if (value.lc && Array.isArray(value.id))
    found.push({ type: value.id.at(-1), ...asObject(value.kwargs) });
  else if (asObject(value.content).parts) found.push(asObject(value.content));
  else {
    const key = WRAPPERS.find((name) => typeof value[name] === 'object' && value[name] !== null);
    if (key && value.call_id === undefined) messagesIn(value[key], found, depth + 1);
    else found.push(value);
  }
  return found;
}

function partsOf(message: JsonObject): readonly unknown[] {
  const content = message.parts ?? message.content;
  const isEncoded = typeof content === 'string' && /^\[\s*\{\s*"(?:type|text|tool)/.test(content);
  const parts = isEncoded ? decoded(content) : content;
  return Array.isArray(parts) ? parts : [parts];
}

function partText(part: unknown): string | undefined {
  if (!isObject(part)) return asText(part);
  return asText(part.text) ?? (part.type === 'text' ? asText(part.content) : undefined);
}

/** How the Vercel AI SDK tells a model that its call fitted no tool. */
const INVALID_CALL =
  /^(?:AI_(?:NoSuchTool|InvalidToolInput)Error: |Model tried to call unavailable tool '|Invalid input for tool )/;

/** How LangChain's human-in-the-loop middleware tells it of a refusal. */
export const REJECTED_CALL = /^User rejected the tool call for `/;

/** How LangChain tells it that a call fitted no tool. Langfuse records the message without its status. */
const UNFIT_CALL = /^Error(?:: \S+ is not a valid tool, try one of \[| invoking tool '[^']+' with kwargs )/;

function toolResult(id: string, content: unknown, holder: JsonObject): ToolResult {
  const { type, value, reason } = holder.type === 'tool-result' ? asObject(content) : asObject(undefined);
  const text = excerpt(value ?? reason ?? content);
  if (type === 'execution-denied') return { id, text, status: 'denied' };
  const { lc_source: source, lc_data: data } = asObject(holder.additional_kwargs);
  const decision = source === 'hitl_interrupt_decision' ? asObject(data).decision : undefined;
  if (decision === 'reject' || (holder.status === 'error' && REJECTED_CALL.test(text ?? '')))
    return { id, text, status: 'denied', isByPerson: true };
  if (decision === 'respond' || INVALID_CALL.test(text ?? '')) return { id, text, status: 'not_started' };
  const hasFailed =
    asText(type)?.startsWith('error-') ||
    holder.is_error === true ||
    holder.status === 'error' ||
    UNFIT_CALL.test(text ?? '');
  return { id, text, status: hasFailed ? 'failed' : 'completed' };
}

function resultsOf(message: JsonObject): ToolResult[] {
  const id = asText(
    message.tool_call_id ?? (message.type === 'function_call_output' ? message.call_id : null),
  );
  if (id) return [toolResult(id, message.content ?? message.output, message)];
  const results: ToolResult[] = [];
  for (const item of partsOf(message)) {
    const { function_response, functionResponse, toolResult: bedrock } = asObject(item);
    const part = asObject(function_response ?? functionResponse ?? bedrock ?? item);
    const content = part.response ?? part.result ?? (part.type === 'tool-result' ? part.output : undefined);
    const id = asText(
      part.tool_use_id ?? part.toolUseId ?? (content === undefined ? null : (part.id ?? part.toolCallId)),
    );
    if (id) results.push(toolResult(id, content ?? part.content, part));
  }
  return results;
}

const roleOf = (message: JsonObject): string => asText(message.role ?? message.type) ?? '';
const USER = /^(?:user$|human)/i;
const ASSISTANT = /^(?:assistant$|model$|ai$|AIMessage|function_call$)/;

/** Finds the calls that the last messages answer. `messages` has the latest first. */
function readLastRound(messages: readonly JsonObject[], input: ModelInput): void {
  const first = messages.findIndex((message) => ASSISTANT.test(roleOf(message)));
  if (first < 1 || (input.results.length === 0 && USER.test(roleOf(messages[0])))) return;
  let end = first + 1;
  while (messages[end]?.type === 'function_call') end++;
  const awaited = requestsIn(messages.slice(first, end).reverse());
  if (awaited.length === 0) return;
  input.awaited = awaited;
  if (messages[first].tool_calls === undefined)
    input.answers = vercelAnswers(messages.slice(0, end).flatMap(partsOf).map(asObject));
}

/** Reads what was sent to a model or an agent. */
export function modelInput(recorded: unknown): ModelInput {
  const value = decoded(recorded);
  const input: ModelInput = { results: [] };
  if (typeof value === 'string') {
    // A list of messages that was cut off is not the user's text.
    if (!/^\s*[[{]\s*["'{]/.test(value)) input.asked = asText(value);
    return input;
  }
  let isTail = true;
  const messages = messagesIn(value).reverse();
  for (const [later, message] of messages.entries()) {
    const results = resultsOf(message);
    // Langfuse lists the definitions of the tools last, as messages of this role.
    isTail &&= results.length > 0 || message.role === 'tool';
    if (isTail) input.results.push(...results);
    if (results.length > 0 || !USER.test(roleOf(message))) continue;
    input.asked = asText(partsOf(message).map(partText).filter(Boolean).join('\n'));
    if (!input.asked) continue;
    input.isEcho = later > 0;
    if (later > 1) readLastRound(messages, input);
    return input;
  }
  const { prompt, input: text, question, query } = asObject(value);
  input.asked = asText(prompt) ?? asText(text) ?? asText(question) ?? asText(query);
  return input;
}

const CALL_TYPES = new Set<unknown>(['tool_call', 'tool-call', 'tool_use', 'function_call']);

/** The calls that a model asks for in its answer. */
export const toolRequests = (recorded: unknown): ToolRequest[] => requestsIn(messagesIn(decoded(recorded)));

function requestsIn(messages: readonly JsonObject[]): ToolRequest[] {
  const requests: ToolRequest[] = [];
  const add = (call: JsonObject): void => {
    const inner = isObject(call.function) ? call.function : call;
    const name = asText(inner.name ?? inner.toolName);
    const id = asText(call.call_id ?? call.id ?? call.toolCallId ?? call.toolUseId);
    if (name) requests.push({ id, name, args: inner.arguments ?? inner.args ?? inner.input });
  };
  for (const message of messages) {
    let listed = asArray(decoded(message.tool_calls));
    if (listed.length === 0) listed = asArray(asObject(message.additional_kwargs).tool_calls);
    for (const call of listed) add(asObject(call));
    // LangChain lists a call a second time among the parts.
    if (listed.length > 0) continue;
    for (const part of [message, ...partsOf(message).map(asObject)]) {
      // The Vercel AI SDK lists its calls without a type.
      if (CALL_TYPES.has(part.type ?? (part.toolCallId && 'tool-call'))) add(part);
      else add(asObject(part.function_call ?? part.functionCall ?? part.toolUse));
    }
  }
  return requests;
}
