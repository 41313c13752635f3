import { asObject, asText, type JsonObject } from '../../../model/json';
import type { Location } from '../../../model/source';
import type { Instant } from '../../../model/time';
import type { CallFields } from '../../calls/describe';
import { codexResult } from '../transcripts/codex-output';
import type { Status } from '../transcripts/ledger';
import { type Ruling, ruling } from './ruling';
import { instant, type LogRecord, shifted } from './span';
import { decoded, excerpt, isMasked, recordedCall, textOf, withholding } from './values';

export type Product = 'Claude Code' | 'Codex';

/** What is kept of one of Claude Code's or Codex's log events. */
export interface AgentEvent {
  readonly kind: 'prompt' | 'mode' | 'decision' | 'result';
  readonly at: Location;
  readonly time?: Instant;
  readonly sequence: number;
  readonly traceId?: string;
  readonly principal?: string;
  readonly promptId?: string;
  readonly callId?: string;
  /** A prompt's text, a mode's name or the start of a result. */
  text?: string;
  fields?: CallFields;
  ruling?: Ruling;
  /** Claude Code's record of the command alone, which is all of the arguments that its decisions hold. */
  command?: CallFields;
  succeeded?: boolean;
  /** How the call ended, by the result alone. */
  status?: Status;
  start?: Instant;
}

const KINDS = new Map<string, AgentEvent['kind']>([
  ['user_prompt', 'prompt'],
  ['permission_mode_changed', 'mode'],
  ['conversation_starts', 'mode'],
  ['tool_decision', 'decision'],
  ['tool_result', 'result'],
]);

/** Claude Code cuts each string of `tool_input` at this length, and the whole at about eight times as much. */
const CUT_LENGTH = 512;

/** Codex's own `eventName` is a place in its source, so the attribute comes first. */
export const eventName = ({ attributes, eventName, body }: LogRecord): string =>
  asText(attributes['event.name']) ?? eventName ?? asText(body) ?? '';

export function productOf(log: LogRecord): Product | undefined {
  const name = eventName(log);
  if (name.startsWith('codex.')) return 'Codex';
  if (name.startsWith('claude_code.') || asText(log.body)?.startsWith('claude_code.')) return 'Claude Code';
  const service = asText(log.attributes['service.name'] ?? log.resource()['service.name']);
  return service?.startsWith('claude-code') ? 'Claude Code' : undefined;
}

function hasLongText(value: unknown): boolean {
  if (typeof value === 'string') return value.length >= CUT_LENGTH;
  return typeof value === 'object' && value !== null && Object.values(value).some(hasLongText);
}

let last: { name: string; command: string; fields: CallFields } | undefined;

/** A result mostly follows its decision and repeats its command, which is costly to describe. */
function commandCall(name: string, command: string | undefined): CallFields | undefined {
  if (command === undefined) return undefined;
  if (last?.command !== command || last.name !== name)
    last = { name, command, fields: recordedCall(name, { command }) };
  return last.fields;
}

function claudeCall(attributes: JsonObject): Pick<AgentEvent, 'fields' | 'command'> {
  const parameters = asObject(decoded(attributes.tool_parameters));
  const [server, tool] = [asText(parameters.mcp_server_name), asText(parameters.mcp_tool_name)];
  const name = server && tool ? `mcp__${server}__${tool}` : (asText(attributes.tool_name) ?? 'unnamed tool');
  const command = commandCall(name, asText(parameters.full_command));
  const input = decoded(attributes.tool_input);
  let fields = recordedCall(name, input);
  if (hasLongText(input) || (fields.arguments?.length ?? 0) >= 7.5 * CUT_LENGTH) {
    const isTargetCut = (fields.target?.length ?? 0) >= CUT_LENGTH;
    fields = withholding(
      { ...fields, args_digest: undefined },
      'args_digest',
      ...(isTargetCut ? ['target'] : []),
    );
  }
  // `full_command` is never cut.
  if (command && !fields.args_digest)
    fields = withholding({ ...command, arguments: fields.arguments, args_digest: undefined }, 'args_digest');
  return { fields: name === 'mcp_tool' ? withholding(fields, 'operation') : fields, command };
}

function codexCall(attributes: JsonObject): CallFields {
  const name = asText(attributes.tool_name) ?? 'unnamed tool';
  const fields = recordedCall(name, attributes.arguments);
  fields.server ??= asText(attributes.mcp_server);
  return fields;
}

/** Codex's `success` is true whatever a command's exit code, and a refusal by policy is logged as no decision. */
function readCodexOutput(event: AgentEvent, output: string | undefined): void {
  const { status, refusedBy, reason } = codexResult(output);
  if (status !== 'completed') event.status = status;
  if (refusedBy && event.succeeded === false)
    event.ruling ??= { outcome: 'deny', decided_by: refusedBy, reason_code: reason };
}

/** Reads an event that bears on an action. Most are about tokens, costs and connections, and give nothing. */
export function agentEvent(log: LogRecord, product: Product): AgentEvent | undefined {
  const kind = KINDS.get(eventName(log).replace(/^(?:claude_code|codex)\./, ''));
  if (!kind) return undefined;
  const { attributes } = log;
  const event: AgentEvent = {
    kind,
    at: log.at,
    time: instant(attributes['event.timestamp']) ?? log.time,
    sequence: Number(attributes['event.sequence']) || 0,
    traceId: log.traceId,
    // `user.id` names the installation and not a person.
    principal: textOf(attributes, ['user.email', 'user.account_uuid', 'user.account_id']),
    promptId: asText(attributes['prompt.id']),
    callId: textOf(attributes, ['tool_use_id', 'call_id']),
  };
  const text = {
    prompt: ['prompt'],
    mode: ['to_mode', 'approval_policy'],
    result: ['output', 'error', 'error_type'],
    decision: [],
  };
  const said = textOf(attributes, text[kind]);
  event.text = isMasked(said) ? undefined : excerpt(said);
  if (kind === 'prompt' || kind === 'mode') return event;

  Object.assign(event, product === 'Codex' ? { fields: codexCall(attributes) } : claudeCall(attributes));
  const decision = textOf(attributes, ['decision', 'decision_type']);
  if (decision || kind === 'decision')
    event.ruling = ruling(decision ?? 'not recorded', textOf(attributes, ['source', 'decision_source']));
  if (kind === 'result') {
    const success = String(attributes.success).toLowerCase();
    event.succeeded = success === 'true' ? true : success === 'false' ? false : undefined;
    event.status = event.succeeded === false ? 'failed' : 'completed';
    if (product === 'Codex') readCodexOutput(event, said);
    event.start = shifted(event.time, -Number(attributes.duration_ms));
  }
  return event;
}
