import { asArray, asObject, asText, isObject, type JsonObject } from '../../../model/json';
import { codexResult, responseCall } from './codex-output';
import { type Outcome, textOf } from './ledger';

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

const partsOf = (message: JsonObject, type: RegExp): JsonObject[] =>
  asArray(message.content)
    .map(asObject)
    .filter((part) => type.test(asText(part.type) ?? ''));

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
  const hasFailed = part.isError === true || asText(type)?.startsWith('error');
  return { id, status: hasFailed ? 'failed' : 'completed', text: textOf(value) };
}

function resultOf(holder: JsonObject, callId: unknown): Result {
  const [id, name] = [asText(callId), holder.name];
  if (holder.type === 'tool-result') return typedResult(holder, id);
  if (holder.output !== undefined) {
    const { status, refusedBy, reason, text } = codexResult(holder.output);
    return { id, name, status, refusedBy, reason, text };
  }
  const { type, return_code: code } = asObject(holder.content);
  const hasFailed =
    holder.is_error === true || holder.status === 'error' || code || asText(type)?.endsWith('_error');
  return { id, name, status: hasFailed ? 'failed' : 'completed', text: textOf(holder.content) };
}

/** The results that a message or an item gives. */
export function resultsOf(message: JsonObject): Result[] {
  const parts = partsOf(message, RESULT_PART);
  if (parts.length > 0) return parts.map((part) => resultOf(part, part.tool_use_id ?? part.toolCallId));
  const { role, type } = message;
  if (role !== 'tool' && role !== 'function' && !asText(type)?.endsWith('_output')) return [];
  const ids = asArray(message.tool_call_ids);
  return (ids.length > 0 ? ids : [message.tool_call_id ?? message.call_id]).map((id) =>
    resultOf(message, id),
  );
}
