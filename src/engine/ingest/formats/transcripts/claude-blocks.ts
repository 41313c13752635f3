import { asArray, asObject, asText, type JsonObject } from '../../../model/json';
import type { Location } from '../../../model/source';
import type { Ignored } from '../../format';
import { deciderOf, type Labels, labelsOf, reasonOf } from './claude-gates';
import {
  type Call,
  type Decider,
  type Ledger,
  type Outcome,
  REPEATED,
  type Turn,
  textOf,
  timeOf,
} from './ledger';
import { rewriteUnseen } from './rewrites';

export const STARTS_AGENT = /^(?:Task|Agent)$/;
export const NO_ACTION = 'a message without a call';

const COMPLETED: Outcome = { status: 'completed' };

/** Matched only at the start of an error, since a file that was read may quote the same words. */
const REFUSALS: readonly [RegExp, Decider, string][] = [
  [/^Claude requested permissions to [\s\S]*haven't granted it yet/, 'mode', 'nobody was asked'],
  [
    /^The user doesn't want to (?:proceed with this tool use|take this action)/,
    'person',
    'refused at the prompt',
  ],
  [/^Permission (?:for this action|to use) .{0,400}\bauto[- ]mode\b/, 'reviewer', 'blocked in auto mode'],
  [/^Permission to use .{0,200}denied because .{0,60}\bmode\b/, 'mode', 'denied by the mode'],
  [/^Permission to use [\s\S]*(?:denied|rejected)/, 'rule', 'denied by a rule'],
  [
    /^Permission to (?:read|edit|write) .* has been denied\.?(?:<\/tool_use_error>)?\s*$/,
    'rule',
    'denied by a rule',
  ],
  [
    /^This (?:Bash )?command (?:contains multiple operations\. The following parts? )?requires? approval/,
    'mode',
    'nobody was asked',
  ],
  [
    /^(?!Exit code)[^\n]{1,1000} was blocked\. For security, Claude Code may only /,
    'rule',
    'outside the working directories',
  ],
  [/^Tool permission request failed: /, 'not_recorded', 'approval request failed'],
  [/^Permission for this (?:tool use|action) (?:was|has been) denied/, 'not_recorded', 'denied'],
  [/^File is in a directory that is denied by your permission settings/, 'rule', 'denied by a rule'],
  [
    /^(?:(?:Hook )?PreToolUse:\S+ (?:hook|denied)|\S+ operation blocked by hook)/,
    'hook',
    'blocked by a hook',
  ],
];
/** These are about a command or a file of Claude Code's own tools. From an MCP tool they are the server's words. */
const ABOUT_OWN_TOOL =
  /^(?:This (?:Bash )?command |File is in a directory |Permission to (?:read|edit|write) )|^(?!Permission |Claude requested )[^\n]{1,1000} was blocked\. For security, /;
const CUT_SHORT =
  /^(?:Exit code \d+\s+)?(?:Error: )?(?:Command timed out|\[Request interrupted|Interrupted by user|MCP error -3200[01]|.{0,80}\b(?:timed out|timeout of \d+))/i;

/** These put their question to the person in every mode. */
const ALWAYS_ASKS = /^(?:AskUserQuestion|ExitPlanMode)$/;

const SELDOM_ASKS = /^(?:bypassPermissions|dontAsk|auto)$/;
const STOPPED_WHILE_RUNNING = 'this call was stopped while running';

/** Stopping a call that is running leaves the words of a refusal too. This looks for a sign that no prompt was open. */
function wasInterrupted(text: string, { event, decision, hasBegun }: Call): boolean {
  const { mode, operation } = event;
  if (ALWAYS_ASKS.test(operation ?? '') || text.includes('the user said:')) return false;
  if (hasBegun || decision?.event.outcome === 'allow' || text.includes(STOPPED_WHILE_RUNNING)) return true;
  return !decision && (SELDOM_ASKS.test(mode ?? '') || STARTS_AGENT.test(operation ?? ''));
}

/** Tells a refusal from a failure. */
export function claudeError(text: string, labels?: Labels, call?: Call): Outcome {
  const kind = labels?.kind;
  if (labels?.ended === 'stopped_during_run' || (kind && /interrupt|cancel/.test(kind)))
    return { status: 'incomplete' };
  const start = text.replace(/^<tool_use_error>/, '');
  const isServers = call?.event.server !== undefined && ABOUT_OWN_TOOL.test(start);
  const [, refusedBy, reason] = (!isServers && REFUSALS.find(([pattern]) => pattern.test(start))) || [];
  const stated = labels?.decision?.decision;
  if (stated === 'reject')
    return { status: 'denied', refusedBy: refusedBy ?? 'not_recorded', reason: reason ?? kind };
  // The call was let through, so the words are those of an interruption or the tool's own.
  if (stated === 'accept' && refusedBy && !labels?.isBeforeRun)
    return { status: kind || refusedBy === 'person' ? 'incomplete' : 'failed' };
  if (refusedBy === 'person' && call && !labels?.isBeforeRun && wasInterrupted(start, call))
    return { status: 'incomplete' };
  if (refusedBy) return { status: 'denied', refusedBy, reason };
  // The label does not show who refused: `user-rejected` is also given where nobody was asked.
  if (kind)
    return {
      status: 'denied',
      refusedBy: kind.startsWith('automode') ? 'reviewer' : 'not_recorded',
      reason: kind,
    };
  if (CUT_SHORT.test(start)) return { status: 'incomplete' };
  return { status: start === text || start.startsWith('Error calling tool') ? 'failed' : 'not_started' };
}

/** What Claude Code itself writes under the user's role. */
const NOT_TYPED =
  /^\s*(?:<(?:local-command-\w+|bash-std\w+|task-notification|bash-notification|user-prompt-submit-hook)>|\[Request interrupted|Caveat: The messages below|This session is being continued from)/;

export function isTyped(text: string): boolean {
  if (text.startsWith('<system-reminder>')) return !text.trimEnd().endsWith('</system-reminder>');
  return !NOT_TYPED.test(text);
}

/** A slash command is stored as markup. This gives it back as it was typed. */
export function asTyped(text: string): string {
  if (!text.startsWith('<command-')) return text;
  const part = (tag: string): string | undefined =>
    text.split(`<${tag}>`, 2)[1]?.split(`</${tag}>`, 1)[0].trim();
  const name = part('command-name');
  return name ? `${name} ${part('command-args') ?? ''}`.trim() : text;
}

export function hasResults(content: unknown): boolean {
  return asArray(content).some((block) => asObject(block).type === 'tool_result');
}

function readResult(ledger: Ledger, at: Location, line: JsonObject, block: JsonObject, call: Call): void {
  const text = textOf(block.content);
  const detail = asObject(line.toolUseResult ?? line.tool_use_result);
  const labels = labelsOf(line, block.tool_use_id);
  let outcome = block.is_error === true ? claudeError(text, labels, call) : COMPLETED;
  if (detail.interrupted === true && outcome.status !== 'denied') outcome = { status: 'incomplete' };
  if (call.event.status === 'denied' && block.is_error === true) outcome = { ...outcome, status: 'denied' };
  if (STARTS_AGENT.test(call.event.operation ?? ''))
    call.event.child_session ??= asText(detail.agentId) ?? /^agentId: ([\w-]+)/m.exec(text)?.[1];
  if (detail.userModified === true) call.event.details = { ...call.event.details, user_modified: true };
  if (labels.isInputChanged && (!call.isRewritten || labels.isChangedByAnswer)) {
    rewriteUnseen(call);
    if (call.decision) call.decision.event.withheld = call.event.withheld;
  }
  ledger.answer(call, at, outcome, text, timeOf(line.timestamp));
  if (labels.decision) readDecision(ledger, at, line, labels.decision, call);
}

/** A decision that is stated beside a result outranks what the result's words suggest. */
function readDecision(ledger: Ledger, at: Location, line: JsonObject, stated: JsonObject, call: Call): void {
  const isRefused = call.event.status === 'denied';
  if (stated.decision !== (isRefused ? 'reject' : 'accept')) return;
  const outcome = isRefused ? 'deny' : 'allow';
  const decider = deciderOf(stated, line);
  const known = call.decision?.event;
  if (known?.outcome === outcome) {
    known.decided_by = decider ?? known.decided_by;
    known.reason_code ??= reasonOf(stated);
  } else if (known?.outcome !== 'deny')
    ledger.decide(call, at, {
      outcome,
      decided_by: decider ?? 'not_recorded',
      reason_code: reasonOf(stated),
    });
}

/** Reads the calls and results among a message's blocks. `seen` is told of each call that a block opens or answers. */
export function readBlocks(
  ledger: Ledger,
  at: Location,
  line: JsonObject,
  turn: Turn,
  seen: (call: Call, block: JsonObject) => void,
): Ignored {
  let ignored: Ignored = NO_ACTION;
  for (const item of asArray(asObject(line.message).content)) {
    const block = asObject(item);
    const type = asText(block.type) ?? '';
    let call: Call | undefined;
    if (type.endsWith('tool_use')) {
      const server = asText(block.server_name);
      const name = `${server ? `mcp__${server}__` : ''}${asText(block.name) ?? 'unnamed tool'}`;
      call = ledger.begin(at, turn, {
        id: asText(block.id),
        name,
        args: block.input,
        time: timeOf(line.timestamp),
      });
      if (!call) ignored &&= REPEATED;
    } else if (type.endsWith('tool_result')) {
      const id = asText(block.tool_use_id);
      call = ledger.find(turn.session, id);
      if (call) readResult(ledger, at, line, block, call);
      else ignored &&= ledger.whyUnknown(turn.session, id);
    }
    if (!call) continue;
    ignored = undefined;
    seen(call, block);
  }
  return ignored;
}
