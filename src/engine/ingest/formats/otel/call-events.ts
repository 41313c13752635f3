import { asObject, asText, canonicalJson, spelled } from '../../../model/json';
import type { Location } from '../../../model/source';
import { noteChange } from '../../calls/changed';
import type { CallFields } from '../../calls/describe';
import type { ImportedEvent, Inherited } from '../../format';
import { type Call, mentionAt } from './calls';
import type { Mention, Seen } from './facts';
import type { ToolResult } from './messages';
import type { Ruling } from './ruling';
import { byTime, epoch, stamp } from './span';
import { decoded, namesOneTool, withholding } from './values';

export interface Account {
  at: Location;
  event: ImportedEvent;
}

const W3C_SPAN = /^[\da-f]{16}$/;

export function serviceOf({ resource }: Seen): string | undefined {
  const name = asText(resource()['service.name']);
  return name?.startsWith('unknown_service') ? undefined : name;
}

/** Whether every proposed argument was used, give or take a type, and any others may be the function's defaults. */
function isFilledIn(proposed: CallFields, used: CallFields): boolean {
  const actual = asObject(decoded(used.arguments));
  const given = Object.entries(asObject(decoded(proposed.arguments)));
  // LangChain's tracers record a sole argument without its name.
  if (given.length === 1 && canonicalJson(decoded(given[0][1])) === used.arguments) return true;
  return given.every(([key, value]) => value === null || spelled(value) === spelled(actual[key]));
}

/** The accounts that differ from one another. Spans that say the same from the same side, such as retries, are one. */
function distinct(mentions: readonly Mention[]): Mention[] {
  const kept = new Map<string, Mention>();
  const lastFirst = mentions.toSorted((a, b) => byTime(b.end, a.end));
  for (const role of ['client', 'server']) {
    const side = lastFirst.filter((mention) => mention.role === role);
    if (side.length === 0) continue;
    const { fields, isLoose } = side.find((mention) => mention.fields.args_digest) ?? side[0];
    // An attempt that was over before the last one began says nothing of how the call ended.
    const lastStart = side.reduce(
      (last, { start }) => (byTime(start, last) > 0 ? start : last),
      side[0].start,
    );
    const { status, output } =
      side.find(({ status, end }) => status && byTime(end, lastStart) >= 0) ?? side[0];
    const start = side.reduce(
      (first, { start }) => (byTime(start, first) < 0 ? start : first),
      side[0].start,
    );
    kept.set(`${role} ${fields.args_digest}`, { ...side[0], fields, isLoose, start, status, output });
    for (const other of side) {
      const key = `${role} ${other.fields.args_digest}`;
      if (other.fields.args_digest && !kept.has(key)) kept.set(key, other);
    }
  }
  return [...kept.values()];
}

/** The call that a person put in place of the proposal, if it is the one that ran. */
function editOf({ answer, fields }: Call): CallFields | undefined {
  const edited = answer?.answer.edited;
  return edited?.args_digest && edited.args_digest === fields.args_digest && namesOneTool(edited, fields)
    ? edited
    : undefined;
}

/** The decision on a call: a gate's span, the answer that resumed its run, or a refusal that the model was told of. */
export function decisionOf(call: Call, result: ToolResult | undefined): Account | undefined {
  const { gate, answer, fields } = call;
  // None of them repeats what was shown, so only the tool's name is on record.
  const account = (at: Location, ruling: Ruling | undefined, rest: Partial<ImportedEvent>): Account => ({
    at,
    event: {
      stage: 'decision',
      operation: fields.operation,
      withheld: ['args_digest', 'target'],
      ...ruling,
      ...rest,
    },
  });
  if (gate?.ruling?.outcome)
    return account(gate.at, gate.ruling, { timestamp: epoch(gate.end ?? gate.start) });
  // The others were made between two traces, at a time that is not recorded.
  if (answer) {
    const { ruling, edited } = answer.answer;
    const edit = editOf(call);
    const approved = edit && { target: edit.target, args_digest: edit.args_digest, withheld: edit.withheld };
    return account(answer.at, ruling, { arguments: edited?.arguments, ...approved });
  }
  if (call.steps.length === 1 && mentionAt(call.step).status === 'denied')
    return account(call.step.facts.at, { outcome: 'deny', decided_by: 'not_recorded' }, {});
  if (result?.status !== 'denied' || call.steps.length > 0) return undefined;
  const decided_by = result.isByPerson ? 'person' : 'not_recorded';
  return account(result.at ?? call.step.facts.at, { outcome: 'deny', decided_by }, {});
}

/**
 * A call's event, with its other accounts as witnesses. `common` holds what all of them share, `span_id` is the event's
 * own, `remote` a span of another process that made the call, and `result` what the model was later told of it.
 */
export function callEvent(
  call: Call,
  common: Inherited,
  { span_id, remote, result }: { span_id?: string; remote?: string; result?: ToolResult },
): Account & { related: Location[] } {
  const { proposed, gate, execution, step } = call;
  if (call.steps.length === 0) {
    const isRefused = call.answer?.answer.ruling?.outcome === 'deny';
    const event: ImportedEvent = {
      stage: 'tool',
      inherits: [common, call.fields],
      component: call.fields.server,
      span_id,
      witness: 'model',
      timestamp: epoch(call.echo ? step.facts.start : (step.facts.end ?? step.facts.start)),
      status: isRefused ? 'denied' : (result?.status ?? 'incomplete'),
      unanswered: !isRefused && result === undefined,
      output: result?.text,
    };
    return { at: step.facts.at, event, related: [] };
  }

  const mentions = call.steps.map(mentionAt);
  const accounts = mentions.length === 1 ? mentions : distinct(mentions);
  const [first] = accounts;
  const ids = new Set<string>();
  for (const { spans = [] } of call.steps) for (const id of spans) ids.add(id);
  const spans = [...ids.add(remote ?? '')].filter((id) => W3C_SPAN.test(id));
  const inOwnName = (fields: CallFields): CallFields =>
    fields.operation !== first.fields.operation && namesOneTool(fields, first.fields)
      ? { ...fields, operation: first.fields.operation }
      : fields;
  const ran = execution && (execution.succeeded ? 'completed' : 'failed');
  const refused = gate?.ruling?.outcome === 'deny' && !execution?.succeeded ? 'denied' : undefined;
  // A span shows that the call began, whatever the model was told.
  const told = result && (result.status === 'completed' ? 'completed' : 'failed');

  const [own, ...witnesses] = accounts.map((mention, index): Account => {
    const status = refused ?? ran ?? mention.status ?? told;
    // A server's span that ended shows that the call ran, even if it does not say how that went.
    const isServed = mention.role === 'server' && mention.end !== undefined;
    const server = mention.fields.server ?? (mention.role === 'server' ? serviceOf(mention) : undefined);
    const isFirstOfSide = mention.role !== accounts[index - 1]?.role;
    const event: ImportedEvent = {
      stage: 'tool',
      inherits: [common, inOwnName(mention.fields)],
      span_id: index === 0 ? span_id : undefined,
      server,
      component: server,
      witness: mention.role,
      // The span of a gated call opens before the question is put.
      timestamp: epoch(execution?.start ?? gate?.end ?? mention.start),
      ended_at: stamp(mention.end),
      status: status ?? (isServed ? first.status : 'incomplete'),
      unanswered: !(status || isServed) || undefined,
      output: mention.output ?? result?.text,
      spans: isFirstOfSide && spans.length > 0 ? spans : undefined,
    };
    return { at: mention.at, event };
  });

  const shown = mentions.length > 1 && new Set(accounts.map(({ at }) => at));
  const related = shown ? mentions.map(({ at }) => at).filter((at) => !shown.has(at)) : [];
  if (execution) related.push(execution.at);
  if (proposed?.callId && proposed.callId === call.callId) {
    const differs = proposed.fields.args_digest !== first.fields.args_digest;
    const isUnclear = differs && first.isLoose && isFilledIn(proposed.fields, first.fields);
    const fields = inOwnName(isUnclear ? withholding(proposed.fields, 'args_digest') : proposed.fields);
    const event: ImportedEvent = {
      stage: 'tool',
      inherits: [common, fields],
      witness: 'model',
      status: 'incomplete',
      unanswered: true,
      timestamp: epoch(proposed.step.facts.start),
    };
    witnesses.push({ at: proposed.step.facts.at, event });
  } else if (proposed) {
    // Pairing by likeness cannot show that the arguments are unchanged, so the proposal is no witness.
    own.event.details = {
      inferred_proposal: { call_id: proposed.callId, arguments: proposed.fields.arguments },
    };
    related.push(proposed.step.facts.at);
  }
  if (editOf(call)) noteChange(own.event, 'A person edited this call before it ran.');
  if (witnesses.length > 0) own.event.witnesses = witnesses;
  return { at: own.at, event: own.event, related };
}
