import { asArray, asObject, asText, isObject, type JsonObject } from '../../../model/json';
import { codexResult, responseCall } from './codex-output';
import { type Outcome, type Status, textOf } from './ledger';

export interface Proposal {
  readonly id?: string;
  readonly name: string;
  readonly args: unknown;
}

export interface Result extends Outcome {
  readonly id?: string;
  /** The tool's name, by which the oldest messages name their call. */
  readonly name?: unknown;
  readonly text: string;
}

/** Anthropic's API has `tool_use` and, for tools that it runs itself, `mcp_tool_use` and the like. Vercel's SDK has `tool-call`. */
const CALL_PART = /tool_use$|^tool-call$/;
const RESULT_PART = /tool[_-]result$/;
const APPROVAL_PART = /^tool-approval-(?:request|response)$/;

/** The OpenAI Agents SDK gives these as a tool's own output, with no flag. */
export const NOT_APPROVED = 'Tool execution was not approved.';
const THREW = 'An error occurred while running the tool. ';
/** The states of an item that has not come to an end. */
const UNFINISHED = new Set<unknown>(['in_progress', 'incomplete', 'calling', 'searching', 'interpreting']);

/** The status that an item of the Responses API states for a run. */
export function statedStatus({ status, error }: JsonObject): Status {
  return error || status === 'failed' ? 'failed' : UNFINISHED.has(status) ? 'incomplete' : 'completed';
}

const partsOf = ({ content }: JsonObject, type: RegExp): JsonObject[] =>
  Array.isArray(content) ? content.filter((part) => type.test(asText(asObject(part).type) ?? '')) : [];

export const approvalsOf = (message: JsonObject): JsonObject[] => partsOf(message, APPROVAL_PART);

/** The calls that a message or an item asks for. */
export function proposalsOf(message: JsonObject): Proposal[] {
  const item = responseCall(message);
  if (item) return [item];
  if (message.role !== 'assistant') return [];
  const legacy = isObject(message.function_call) ? [message.function_call] : [];
  return [...asArray(message.tool_calls), ...partsOf(message, CALL_PART), ...legacy]
    .map(asObject)
    .map((call) => {
      const {
        name,
        toolName,
        arguments: args,
        input,
        args: parsed,
      } = asObject(call.function ?? call.custom ?? call);
      const server = asText(call.server_name);
      return {
        id: asText(call.id ?? call.toolCallId),
        name: `${server ? `mcp__${server}__` : ''}${asText(name ?? toolName) ?? 'unnamed tool'}`,
        args: args ?? input ?? parsed,
      };
    });
}

/** Vercel's SDK gives a result's output a type, such as `text`, `error-json` or `execution-denied`. */
function typedResult(part: JsonObject, id: string | undefined): Result {
  const { type, value = part.result, reason } = asObject(part.output);
  if (type === 'execution-denied')
    return { id, status: 'denied', refusedBy: 'not_recorded', reason: asText(reason), text: '' };
  const hasFailed =
    part.isError === true || asObject(value).isError === true || asText(type)?.startsWith('error');
  return { id, status: hasFailed ? 'failed' : 'completed', text: textOf(value) };
}

/** What is left of a result that shows no error. A tool could imitate a refusal, so those words leave the outcome open. */
function plainStatus(holder: JsonObject, text: string): Status {
  if (text === NOT_APPROVED) return 'incomplete';
  return text.startsWith(THREW) ? 'failed' : holder.role ? 'completed' : statedStatus(holder);
}

function resultOf(holder: JsonObject, callId: unknown): Result {
  const [id, name] = [asText(callId), holder.type === 'tool_search_output' ? 'tool_search' : holder.name];
  if (holder.type === 'tool-result') return typedResult(holder, id);
  if (holder.output !== undefined) {
    const block = asObject(holder.output);
    const { status, refusedBy, reason, text } = codexResult(
      block.type === 'text' ? block.text : holder.output,
    );
    return {
      id,
      name,
      status: status === 'completed' ? plainStatus(holder, text) : status,
      refusedBy,
      reason,
      text,
    };
  }
  const { type, return_code: code } = asObject(holder.content);
  const hasFailed =
    holder.is_error === true || holder.status === 'error' || code || asText(type)?.endsWith('_error');
  const text = textOf(holder.content);
  return { id, name, status: hasFailed ? 'failed' : plainStatus(holder, text), text };
}

/** The results that a message or an item gives. */
export function resultsOf(message: JsonObject): Result[] {
  const parts = partsOf(message, RESULT_PART);
  if (parts.length > 0) return parts.map((part) => resultOf(part, part.tool_use_id ?? part.toolCallId));
  const { role, type } = message;
  const isItem = type === 'function_call_result' || asText(type)?.endsWith('_output');
  if ((role !== 'tool' && role !== 'function' && !isItem) || approvalsOf(message).length > 0) return [];
  const own = type === 'local_shell_call_output' ? message.id : undefined;
  const ids = asArray(message.tool_call_ids);
  return (ids.length > 0 ? ids : [message.tool_call_id ?? message.call_id ?? message.callId ?? own]).map(
    (id) => resultOf(message, id),
  );
}
