import { asArray, asObject, asText, isObject, type JsonObject } from '../../../model/json';
import type { Location } from '../../../model/source';
import { APPROVAL_FAILED, itemOutcome, refusal, SPAWNS_AGENT } from './codex-output';
import { type Call, type Ledger, type Outcome, type Time, textOf } from './ledger';

export interface ItemCall {
  readonly name: string;
  readonly args: unknown;
}

/** The call in an item of a Codex thread, as the app-server spells it. */
export function callOf(item: JsonObject): ItemCall | undefined {
  switch (item.type) {
    case 'commandExecution':
      return { name: item.type, args: { command: item.command, cwd: item.cwd } };
    case 'fileChange': {
      const changes = asArray(item.changes).map(asObject);
      // The server lists the changes in no fixed order.
      changes.sort((a, b) => (String(a.path) < String(b.path) ? -1 : 1));
      return { name: item.type, args: { files: changes } };
    }
    case 'mcpToolCall':
      return { name: `mcp__${item.server}__${item.tool}`, args: item.arguments ?? {} };
    case 'dynamicToolCall':
      return { name: asText(item.tool) ?? item.type, args: item.arguments ?? {} };
    case 'collabAgentToolCall':
      return { name: asText(item.tool) ?? item.type, args: undefined };
    case 'subAgentActivity':
      return item.kind === 'started' ? { name: 'spawn_agent', args: undefined } : undefined;
    case 'webSearch':
      return { name: item.type, args: item.query ? { query: item.query } : undefined };
    case 'imageView':
      return { name: item.type, args: { path: item.path } };
    default:
      return undefined;
  }
}

function outcomeOf(item: JsonObject, { decision }: Call, gotError: boolean): Outcome {
  // A refused item may also end as failed, with no process or server's answer behind it.
  const hasRun = (typeof item.exitCode === 'number' && item.exitCode >= 0) || isObject(item.result);
  if (item.status === 'failed' && !hasRun) {
    if (decision?.event.outcome === 'deny') return { status: 'denied' };
    if (gotError && decision?.event.pending) return APPROVAL_FAILED;
    const refused = refusal(asText(asObject(item.error).message));
    // Codex's "user" is the embedding program.
    if (refused) return refused.refusedBy === 'person' ? { ...refused, refusedBy: 'not_recorded' } : refused;
  }
  if (item.status === 'declined') return { status: 'denied', refusedBy: 'not_recorded', reason: 'declined' };
  if (item.status === 'inProgress') return { status: 'incomplete' };
  return itemOutcome(item.status, item.exitCode);
}

/** `gotError` says that the request to approve the call was answered with an error. */
export function endItem(
  ledger: Ledger,
  call: Call,
  at: Location,
  item: JsonObject,
  { name, args }: ItemCall,
  time: Time,
  gotError = false,
): void {
  ledger.ranAs(call, at, name, args);
  const output = item.aggregatedOutput ?? asObject(item.result).content ?? item.contentItems ?? item.error;
  ledger.answer(call, at, outcomeOf(item, call, gotError), textOf(output), time);
}

/** Adds what an item says and its arguments do not. Returns the sub-agent that it started, if any. */
export function annotate({ event }: Call, item: JsonObject, { name }: ItemCall): string | undefined {
  if (item.type === 'fileChange') {
    const deletes = asArray(item.changes).some((change) => {
      const { kind } = asObject(change);
      return (asObject(kind).type ?? kind) === 'delete';
    });
    event.privilege = deletes ? 'delete' : undefined;
  }
  const child = SPAWNS_AGENT.test(name)
    ? asText(item.agentThreadId ?? asArray(item.receiverThreadIds)[0])
    : undefined;
  if (child) event.child_session = child;
  return child;
}
