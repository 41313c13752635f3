import { asArray, asObject, asText, isObject, type JsonObject } from '../../../model/json';
import { LIMITS } from '../../../model/limits';
import { clip } from '../../../model/text';
import { CALL, RESULT, SPAWN, type Step } from './step';

const WRAPPED_CALL = /^(?:protocols\/MCP|wrapped:mcp[^/]*)\/tools\/call$/i;
const BULKY = /^steps\/(?:knowledgeRetrieval|memory\w+|agentResponse|\w+Compact|skill\w+)$|^agbom\//;
const NOTHING: JsonObject = {};

export function asExcerpt(value: unknown): string | undefined {
  if (value === undefined || value === null) return undefined;
  return clip(typeof value === 'string' ? value : JSON.stringify(value), LIMITS.excerptChars);
}

/** A file's steps are held until it ends, so they keep only what events are made from. */
export function keptPayload(method: string, payload: JsonObject): JsonObject {
  if (method !== RESULT) return BULKY.test(method) ? NOTHING : payload;
  const { tool, exit_status, request_id_ref, duration_ms } = payload;
  const values = asArray(payload.outputs).map((item) => asExcerpt(asObject(item).value));
  return { tool, exit_status, request_id_ref, duration_ms, output: values.join('\n') };
}

export interface Request {
  readonly name?: string;
  /** Unwrapped. Absent where the log has none. */
  readonly args?: JsonObject;
  /** What a result names to refer to it. */
  readonly ref?: string;
}

export interface Outcome {
  readonly name?: string;
  readonly ref?: string;
  readonly status?: string;
  readonly output?: string;
  readonly durationMs?: number;
}

const mcpRef = (payload: JsonObject): string => `mcp ${asText(payload.mcp_id ?? payload.id)}`;

/** Each argument is unwrapped exactly once: its value may itself have a `value`. */
function unwrap(items: JsonObject): JsonObject {
  return Object.fromEntries(
    Object.entries(items).map(([name, item]) => [
      name,
      isObject(item) && 'value' in item ? item.value : item,
    ]),
  );
}

/** The call that a step asks for, if it asks for one. `payload` may be a modified copy of the step's. */
export function requestIn({ method, id, payload: own }: Step, payload = own): Request | undefined {
  if (method === CALL) {
    const name = asText(asObject(payload.tool).name);
    return { name, args: isObject(payload.arguments) ? unwrap(payload.arguments) : undefined, ref: id };
  }
  if (method === SPAWN) return { name: 'subagentStart', ref: id };
  const params = WRAPPED_CALL.test(method) ? (payload.mcp_params ?? payload.params) : undefined;
  if (!isObject(params)) return undefined;
  return { name: asText(params.name), args: asObject(params.arguments), ref: mcpRef(payload) };
}

/** The result that a step reports, if it reports one. */
export function outcomeIn({ method, payload }: Step): Outcome | undefined {
  if (method === RESULT) {
    return {
      name: asText(asObject(payload.tool).name),
      ref: asText(payload.request_id_ref),
      status: asText(payload.exit_status)?.toLowerCase(),
      output: asText(payload.output),
      durationMs: Number(payload.duration_ms) || undefined,
    };
  }
  if (!WRAPPED_CALL.test(method)) return undefined;
  const [result, error] = [payload.mcp_result ?? payload.result, payload.mcp_error ?? payload.error];
  if (!result && !error) return undefined;
  const status = error || asObject(result).isError ? 'failure' : 'success';
  return { ref: mcpRef(payload), status, output: asExcerpt(result ?? error) };
}
