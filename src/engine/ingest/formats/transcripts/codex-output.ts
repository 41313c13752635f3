import { asArray, asObject, asText, isObject, type JsonObject, tryParseJson } from '../../../model/json';
import { type Outcome, textOf } from './ledger';

export const APPROVAL_REQUEST = 'mcp_approval_request';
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
  /^(?:(?:exec command|patch) rejected\b|rejected by user|user (?:rejected|cancelled) MCP tool call|MCP tool call (?:requires approval|cancelled(?::| before approval)|blocked by)|(?:Command|Tool call) blocked by PreToolUse hook|(?:exec_command failed|execution error)[\s\S]{0,4000}?\bRejected\(|This action was rejected due to|approval policy is \w+; reject)/;
/** An error that quotes what a command printed. That command ran, whatever words it printed. */
const QUOTES_OUTPUT = /\b(?:SandboxDenied|ExecToolCallOutput) \{/;
const BY_REVIEWER = /^This action|\bRejected\(\\?"This action was rejected due to/;
const HEADER =
  /^(?:Chunk ID: |Exit code: |Wall time: |Script (?:completed|failed|terminated|running)\b.*\nWall time)/;
const TIMED_OUT = 124;

export function exitOutcome(code: unknown): Outcome {
  return {
    status:
      code === TIMED_OUT ? 'incomplete' : typeof code === 'number' && code !== 0 ? 'failed' : 'completed',
  };
}

/** How an item ended. One that never got a process fails without an exit code. */
export function itemOutcome(status: unknown, code: unknown): Outcome {
  const outcome = exitOutcome(code);
  return status === 'failed' && outcome.status === 'completed' ? { status: 'failed' } : outcome;
}

export const APPROVAL_FAILED = {
  status: 'denied',
  refusedBy: 'not_recorded',
  reason: 'approval request failed',
} as const satisfies Outcome;

/** The refusal that a message of Codex's own states, if any. */
export function refusal(text = ''): Outcome | undefined {
  if (!REFUSAL.test(text) || QUOTES_OUTPUT.test(text)) return undefined;
  const start = text.slice(0, 4200);
  if (/Rejected\(\\?"approval request failed/.test(start)) return APPROVAL_FAILED;
  if (/^(?:Command|Tool call) blocked/.test(start))
    return { status: 'denied', refusedBy: 'hook', reason: 'blocked by a hook' };
  if (start.startsWith('MCP tool call cancelled'))
    return { status: 'denied', refusedBy: 'not_recorded', reason: 'cancelled before approval' };
  if (BY_REVIEWER.test(start))
    return { status: 'denied', refusedBy: 'reviewer', reason: 'rejected as too risky' };
  return /rejected by user(?! approval settings)|^user /.test(start)
    ? { status: 'denied', refusedBy: 'person', reason: 'rejected by user' }
    : { status: 'denied', refusedBy: 'rule', reason: 'rejected by the approval policy' };
}

/** The Responses API's own shell tool answers with one entry for each command. */
function shellResult(entries: readonly JsonObject[]): CodexResult {
  const statuses = entries.map(({ outcome }) => {
    const { exitCode, exit_code: code = exitCode } = asObject(outcome);
    return typeof code === 'number' ? exitOutcome(code).status : 'incomplete';
  });
  const text = entries.flatMap(({ stdout, stderr }) => [stdout, stderr].filter(asText)).join('\n');
  return { status: statuses.find((status) => status !== 'completed') ?? 'completed', text };
}

/** Reads a call's output, which has no error flag: the outcome is in its text. */
export function codexResult(output: unknown): CodexResult {
  if (isObject(asObject(asArray(output)[0]).outcome)) return shellResult(asArray(output).map(asObject));
  const text = textOf(asObject(output).content ?? output);
  if (HEADER.test(text)) {
    const end = text.indexOf('Output:\n');
    const header = end < 0 ? text.slice(0, 400) : text.slice(0, end);
    const body = end < 0 ? text : text.slice(end + 8);
    const isRunning = /(?:Process|^Script) running/.test(header);
    if (isRunning || /aborted by user|^Script terminated/.test(header))
      return { status: 'incomplete', text: body, isRunning };
    // A script may have run other commands before one was refused, so it failed and was not denied.
    if (header.startsWith('Script failed')) return { status: 'failed', text: body };
    const code = /(?:exited with code|Exit code:) (-?\d+)/.exec(header)?.[1];
    // The refusal of an MCP call gets the same header as a server's answer, so the text cannot say which it is.
    if (!code && refusal(body)) return { status: 'incomplete', text: body };
    if (!code && /^(?:err|tool call error): /.test(body)) return { status: 'failed', text: body };
    return { status: exitOutcome(code && Number(code)).status, text: body, exitedWell: code === '0' };
  }
  if (text.startsWith('{"output":')) {
    const { output: body, metadata } = asObject(tryParseJson(text));
    if (metadata) return { ...exitOutcome(asObject(metadata).exit_code), text: textOf(body) };
  }
  const refused = refusal(text);
  if (refused) return { ...refused, text };
  if (/^(?:aborted\b|command timed out|tool call (?:error|failed)[\s\S]{0,200}timed out)/.test(text))
    return { status: 'incomplete', text };
  if (
    /^(?:failed to parse function arguments|unsupported (?:custom tool )?call|Tool `[^`]+` is not currently available)/.test(
      text,
    )
  )
    return { status: 'not_started', text };
  const failed =
    /^(?:\w+ (?:verification )?failed|execution error|failed in sandbox|unable to \w+ image|tool call (?:error|failed))/.test(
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
  if (!type?.endsWith('_call') && type !== APPROVAL_REQUEST) return undefined;
  const server = asText(item.server_label);
  const namespace = server ? `mcp__${server}` : asText(item.namespace);
  const prefix = namespace?.startsWith('mcp__') ? namespace.replace(/(?:__)?$/, '__') : '';
  const action = asObject(item.action);
  const command = action.type === 'exec' ? action.command : asArray(action.commands).join('\n');
  return {
    id: asText(item.call_id ?? item.callId ?? item.id),
    name: prefix + (asText(item.name) ?? type.slice(0, -5)),
    args: item.arguments ?? item.input ?? (command ? { command } : (item.action ?? item.operation)),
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
    case 'SubAgentActivity':
      if (item.kind !== 'started') return undefined;
      return { type: 'collab_agent_spawn_end', call_id, new_thread_id: item.agent_thread_id };
    default:
      return undefined;
  }
}
