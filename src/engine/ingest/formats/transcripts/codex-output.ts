import { asArray, asObject, asText, type JsonObject, tryParseJson } from '../../../model/json';
import { type Outcome, textOf } from './ledger';

export const SPAWNS_AGENT = /spawn_?agent$/i;

export interface CodexResult extends Outcome {
  readonly text: string;
  /** The process outlived the answer. */
  readonly isRunning?: boolean;
  /** The output gives the exit code 0, which a message about a refusal never does. */
  readonly exitedWell?: boolean;
}

/** Codex puts a header before a command's own output, so these cannot be forged by what the command prints. */
const REFUSAL =
  /^(?:(?:exec command|patch) rejected\b|rejected by user|user (?:rejected|cancelled) MCP tool call|(?:exec_command failed|execution error)[\s\S]{0,4000}?\b[Rr]ejected\b|This action was rejected due to|approval policy is \w+; reject)/;
const HEADER = /^(?:Chunk ID: |Exit code: |Wall time: )/;
const TIMED_OUT = 124;

export function exitOutcome(code: unknown): Outcome {
  return {
    status:
      code === TIMED_OUT ? 'incomplete' : typeof code === 'number' && code !== 0 ? 'failed' : 'completed',
  };
}

function refusal(text: string): Outcome {
  const start = text.slice(0, 4200);
  if (start.startsWith('This action'))
    return { status: 'denied', refusedBy: 'reviewer', reason: 'rejected as too risky' };
  return /rejected by user(?! approval settings)|^user /.test(start)
    ? { status: 'denied', refusedBy: 'person', reason: 'rejected by user' }
    : { status: 'denied', refusedBy: 'rule', reason: 'rejected by the approval policy' };
}

/** Reads a call's output, which has no error flag: the outcome is in its text. */
export function codexResult(output: unknown): CodexResult {
  const text = textOf(asObject(output).content ?? output);
  if (HEADER.test(text)) {
    const end = text.indexOf('Output:\n');
    const header = end < 0 ? text.slice(0, 400) : text.slice(0, end);
    const body = end < 0 ? text : text.slice(end + 8);
    const isRunning = header.includes('Process running');
    if (isRunning || header.includes('aborted by user'))
      return { status: 'incomplete', text: body, isRunning };
    const code = /(?:exited with code|Exit code:) (-?\d+)/.exec(header)?.[1];
    return { status: exitOutcome(code && Number(code)).status, text: body, exitedWell: code === '0' };
  }
  if (text.startsWith('{"output":')) {
    const { output: body, metadata } = asObject(tryParseJson(text));
    if (metadata) return { ...exitOutcome(asObject(metadata).exit_code), text: textOf(body) };
  }
  if (REFUSAL.test(text)) return { ...refusal(text), text };
  if (/^(?:aborted\b|command timed out|tool call (?:error|failed)[\s\S]{0,200}timed out)/.test(text))
    return { status: 'incomplete', text };
  if (/^(?:failed to parse function arguments|unsupported (?:custom tool )?call)/.test(text))
    return { status: 'not_started', text };
  const failed =
    /^(?:\w+ (?:verification )?failed|execution error|failed in sandbox|tool call (?:error|failed))/.test(
      text,
    );
  return { status: failed || asObject(output).success === false ? 'failed' : 'completed', text };
}

/** What a call that starts a sub-agent got back. It is empty if the start failed, which shows only as prose. */
export function spawned(output: unknown): JsonObject {
  return asObject(typeof output === 'string' ? tryParseJson(output) : output);
}

/** The standing mode, such as `on-request, workspace-write`. Either part is a word or an object named by its type. */
export function codexMode(approval: unknown, sandbox: unknown): string | undefined {
  const word = (value: unknown): string | undefined =>
    asText(value) ?? asText(asObject(value).type ?? asObject(value).mode) ?? Object.keys(asObject(value))[0];
  const kebab = word(sandbox)?.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  return [word(approval), kebab].filter(Boolean).join(', ') || undefined;
}

/** The call in an item of the Responses API, which rollouts and chat exports both hold. */
export function responseCall(item: JsonObject): { id?: string; name: string; args: unknown } | undefined {
  const type = asText(item.type);
  if (!type?.endsWith('_call')) return undefined;
  const server = asText(item.server_label);
  const namespace = server ? `mcp__${server}` : asText(item.namespace);
  const prefix = namespace?.startsWith('mcp__') ? namespace.replace(/(?:__)?$/, '__') : '';
  const action = asObject(item.action);
  return {
    id: asText(item.call_id ?? item.id),
    name: prefix + (asText(item.name) ?? type.slice(0, -5)),
    args:
      item.arguments ?? item.input ?? (action.type === 'exec' ? { command: action.command } : item.action),
  };
}

/** The provider runs these itself, and no output record follows. */
export function isHosted(item: JsonObject): boolean {
  return /^(?:web_search|file_search|image_generation|code_interpreter|mcp)_call$/.test(String(item.type));
}

/** Paginated rollouts write a completed item in place of each end event. Gives the event that an item stands for. */
export function asEndEvent(item: JsonObject): JsonObject | undefined {
  const { id: call_id, status } = item;
  const hasFailed = status === 'failed';
  switch (item.type) {
    case 'CommandExecution':
      // Input to a running process repeats that process's command, and is no second run of it.
      if (item.source === 'unified_exec_interaction') return undefined;
      return { ...item, type: 'exec_command_end', call_id };
    case 'FileChange':
      return { type: 'patch_apply_end', call_id, status, changes: item.changes, success: !hasFailed };
    case 'McpToolCall': {
      const error = asText(asObject(item.error).message) ?? (hasFailed ? 'failed' : undefined);
      return {
        type: 'mcp_tool_call_end',
        call_id,
        invocation: item,
        result: { Ok: item.result, Err: error },
      };
    }
    case 'CollabAgentToolCall':
      if (item.tool !== 'spawn_agent') return undefined;
      return { type: 'collab_agent_spawn_end', call_id, new_thread_id: asArray(item.receiver_thread_ids)[0] };
    default:
      return undefined;
  }
}
