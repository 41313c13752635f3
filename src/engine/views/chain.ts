import type { Analysis } from '../checks/analysis';
import { ANSWER_BITS, BLOCKED, COMPLETE, RESTS_ON_ANALYST, stagesIn } from '../checks/judge';
import type { Run } from '../checks/rule';
import { once } from '../model/arrays';
import type { Basis, VotingKey } from '../model/bases';
import type { ContractEvent, Field } from '../model/contract';
import type { SourceRef } from '../model/source';
import { ANSWERS, type Answer, NONE, type Profile, type Stage, type Verdict } from '../model/words';
import { visibleFields } from '../profiles/mask';
import { REPEAT, VERSION, WITNESS } from '../reconstruct/folding';
import type { Links } from '../reconstruct/links';
import { basisReader, type WitnessBasis } from '../reconstruct/witness-basis';
import {
  type ChainClaims,
  chainClaims,
  chainFaults,
  type EventRef,
  eventRef,
  type FaultSign,
} from './claims';
import { type ChainLabel, chainLabel, chainTitle } from './labels';

export interface LinkDetail {
  readonly parent: EventRef;
  readonly basis: Basis;
  /** The keys that voted for it. */
  readonly keys: readonly VotingKey[];
}

export interface RecordDetail extends EventRef {
  /** Every field, whatever the profile sees. */
  readonly event: ContractEvent;
  /** Further records behind it, such as the line with a call's result. */
  readonly related: readonly SourceRef[];
}

export interface EventDetail extends RecordDetail {
  /** The chain that holds it. A prompt or a decision may be in others too. */
  readonly chainId?: string;
  /** Its cause; for a sub-agent's prompt, the tool call in another chain. */
  readonly link?: LinkDetail;
  /** A tool's own link to its prompt, where it has one. */
  readonly promptLink?: LinkDetail;
  /** If it could not be attributed, the events that it might belong to. */
  readonly candidates: readonly EventRef[];
  /** Other logs' records of the same call. */
  readonly witnesses: readonly (RecordDetail & { readonly basis: WitnessBasis })[];
  /** Events with the same id and other values. */
  readonly versions: readonly RecordDetail[];
  /** The first of its exact repeats. */
  readonly repeats: readonly SourceRef[];
}

export interface ChainDetail extends ChainClaims {
  readonly id: string;
  readonly profile: Profile;
  readonly visibleFields: readonly Field[];
  readonly label: ChainLabel;
  readonly title: string;
  /** The event that names it. */
  readonly anchor: EventRef;
  readonly verdict: Verdict;
  readonly complete: boolean;
  /** It was refused, did not run, and has no applied write. */
  readonly blocked: boolean;
  readonly run: Run;
  readonly restsOnAnalyst: boolean;
  /** The first `LISTED_EVENTS` of each stage, and any others that a finding cites. */
  readonly events: Readonly<Record<Stage, readonly EventDetail[]>>;
  readonly counts: Readonly<Record<Stage, number>>;
  readonly missing: readonly Stage[];
  readonly faults: readonly FaultSign[];
  /** By id, for each rule that the profile runs. Leads are left out. */
  readonly answers: Readonly<Record<string, Answer>>;
}

export const LISTED_EVENTS = 50;

export function byStage<T>(value: (stage: Stage) => T): Record<Stage, T> {
  return {
    prompt: value('prompt'),
    decision: value('decision'),
    tool: value('tool'),
    effect: value('effect'),
  };
}

export function describeEvent(analysis: Analysis, row: number): EventDetail {
  const { recorded, merged, folding, linking, chains } = analysis;
  const record = (row: number): RecordDetail => ({
    ...eventRef(analysis, row),
    event: merged.event(row),
    related: recorded.relatedRefs(row).slice(0, LISTED_EVENTS),
  });
  const link = (links: Links): LinkDetail | undefined => {
    const basis = links.basis(row);
    return basis && { parent: eventRef(analysis, links.parent[row]), basis, keys: links.keys(row) };
  };
  const behind = (kind: number): readonly number[] => folding.behind(row, kind).slice(0, LISTED_EVENTS);
  const witnesses = behind(WITNESS);
  const reader = once(() => basisReader(analysis.table));
  const basisOf = (witness: number): WitnessBasis => {
    const own = reader()(witness, [row, ...witnesses]);
    return own === 'id' ? reader()(row, [row, witness]) : own;
  };
  const conflict = folding.conflicts.get(row);
  const chain = chains.chainOf[folding.primaryOf(row)];
  return {
    ...record(row),
    chainId: chain === NONE ? undefined : analysis.chainId(chain),
    link: link(linking.cause),
    promptLink: link(linking.prompt),
    candidates: (linking.doubts.candidates.get(row) ?? []).map((candidate) => eventRef(analysis, candidate)),
    witnesses: witnesses.map((witness) => ({ ...record(witness), basis: basisOf(witness) })),
    versions: [...new Set([...behind(VERSION), ...(conflict === undefined ? [] : [conflict])])].map(record),
    repeats: behind(REPEAT).map((repeat) => recorded.ref(repeat)),
  };
}

export function describeChain(analysis: Analysis, chain: number): ChainDetail {
  const { chains, judgement, recorded } = analysis;
  const claims = chainClaims(analysis, chain);
  const cited = new Set(
    claims.findings.flatMap(({ events }) => events.map(({ eventId }) => recorded.strings.find(eventId))),
  );
  const ids = recorded.column('event_id');
  const flags = judgement.flags[chain];
  const answer = (rule: string): Answer => ANSWERS[(judgement.answers.get(rule)?.[chain] ?? 0) & ANSWER_BITS];
  return {
    id: analysis.chainId(chain),
    profile: analysis.profile,
    visibleFields: visibleFields(analysis.profile),
    label: chainLabel(analysis, chain),
    title: chainTitle(analysis, chain),
    anchor: eventRef(analysis, chains.anchor(chain)),
    verdict: analysis.verdict(chain),
    complete: (flags & COMPLETE) !== 0,
    blocked: (flags & BLOCKED) !== 0,
    run: judgement.viewer.whole(chain).run,
    restsOnAnalyst: (flags & RESTS_ON_ANALYST) !== 0,
    events: byStage((stage) =>
      chains
        .members(stage)
        .all(chain)
        .filter((row, index) => index < LISTED_EVENTS || cited.has(ids[row]))
        .map((row) => describeEvent(analysis, row)),
    ),
    counts: byStage((stage) => chains.members(stage).count(chain)),
    missing: stagesIn(judgement.missing[chain]),
    faults: chainFaults(analysis, chain),
    answers: Object.fromEntries(
      judgement.rules.filter(({ kind }) => kind === 'rule').map(({ id }) => [id, answer(id)]),
    ),
    ...claims,
  };
}
