import type { Analysis } from '../engine/checks/analysis';
import { faultsIn } from '../engine/checks/faults';
import { stagesIn } from '../engine/checks/judge';
import { bisect } from '../engine/model/arrays';
import type { Basis } from '../engine/model/bases';
import type { ContractEvent } from '../engine/model/contract';
import type { SourceRef } from '../engine/model/source';
import type { EventTable } from '../engine/model/table';
import {
  type Fault,
  NONE,
  PROFILES,
  type Profile,
  STAGES,
  type Stage,
  type Verdict,
} from '../engine/model/words';
import { PROFILE_INFO } from '../engine/profiles/info';
import { chainClaims, type Finding } from '../engine/views/claims';
import { canonicalBytes } from './bytes';
import type { Injection } from './inject';

/** The rows of one action, before any fault. */
export type Action = Readonly<Record<Stage, readonly number[]>>;

/** An event, at the same place in every panel. */
export interface PanelNode {
  /** Its key before any fault. */
  readonly id: string;
  readonly stage: Stage;
  /** The action that it is drawn with. 0 is the one in focus. */
  readonly action: number;
  readonly event: ContractEvent;
  readonly source: SourceRef;
  /** How often it is in the evidence: 0 if a fault dropped it, and 2 if a fault repeated it. */
  readonly deliveries: number;
}

export interface PanelEdge {
  /** Absent if the cause is outside the picture. */
  readonly from?: string;
  readonly to: string;
  readonly basis: Basis;
}

/** What one profile makes of the action in focus. */
export interface Panel {
  readonly profile: Profile;
  /** Absent if the profile makes no chain of it. */
  readonly verdict?: Verdict;
  readonly sentence: string;
  /** The first one, with the nodes that it cites. */
  readonly finding?: Pick<Finding, 'rule' | 'stage' | 'field'> & { readonly nodes: readonly string[] };
  readonly lead?: string;
  readonly edges: readonly PanelEdge[];
  /** The nodes in its chain, and how many more of its events are outside the picture. */
  readonly chain: readonly string[];
  readonly outside: number;
  readonly missing: readonly Stage[];
  readonly faults: readonly Fault[];
  /** Of the action's events as canonical JSON. */
  readonly bytes: number;
}

export interface Comparison {
  readonly nodes: readonly PanelNode[];
  /** Events of the action in focus that there is no room for. */
  readonly undrawn: number;
  readonly panels: Readonly<Record<Profile, Panel>>;
  /** The faults that found nothing to change. */
  readonly idle: readonly Fault[];
}

const MOST_IN_FOCUS = 3;

/** Keeps a sentence short enough for a panel. The whole values are in the table under it. */
const shortDigests = (sentence: string): string => sentence.replace(/\b([0-9a-f]{8})[0-9a-f]{24,}/g, '$1…');

function explanation(profile: Profile, missing: readonly Stage[], unsure: string | undefined): string {
  if (missing.length > 0)
    return `The chain has no ${missing.join(', ').replace(/, (?=\w+$)/, ' or ')} receipt.`;
  if (profile !== 'p3' && profile !== 'auto')
    return `Every receipt is there, but ${PROFILE_INFO[profile].label} cannot see what was approved or what ran.`;
  return unsure ?? 'A link in the chain is in doubt.';
}

function panel(analysis: Analysis, anchor: number, idOf: ReadonlyMap<number, string>, bytes: number): Panel {
  const { profile, linking, chains, judgement, recorded } = analysis;
  const edges = [...idOf].flatMap(([row, to]) => {
    // A tool's own link to its prompt says nothing new while it has a decision.
    const links = linking.cause.parent[row] === NONE ? linking.prompt : linking.cause;
    const basis = links.basis(row);
    return basis && recorded.stage(row) !== 'prompt' ? { from: idOf.get(links.parent[row]), to, basis } : [];
  });
  const chain = anchor === NONE ? NONE : chains.chainOf[anchor];
  if (chain === NONE) {
    const sentence = 'Nothing is left of this action to make a chain of.';
    return { profile, sentence, edges, chain: [], outside: 0, missing: [], faults: [], bytes };
  }
  const { findings, unsure, leads } = chainClaims(analysis, chain);
  const verdict = analysis.verdict(chain);
  const missing = stagesIn(judgement.missing[chain]);
  const rows = chains.rows(chain);
  const drawn = rows.flatMap((row) => idOf.get(row) ?? []);
  const [first] = findings;
  const idOfKey = new Map([...idOf].map(([row, id]) => [recorded.key(row), id]));
  const fallback =
    verdict === 'verified'
      ? 'Every receipt is there, and every rule holds.'
      : explanation(profile, missing, unsure[0]?.sentence);
  return {
    profile,
    verdict,
    sentence: shortDigests(first?.sentence ?? fallback),
    finding: first && {
      rule: first.rule,
      stage: first.stage,
      field: first.field,
      nodes: first.events.flatMap(({ key }) => idOfKey.get(key) ?? []),
    },
    lead: leads[0] && shortDigests(leads[0].sentence),
    edges,
    chain: drawn,
    outside: rows.length - drawn.length,
    missing,
    faults: faultsIn(judgement.faults[chain]),
    bytes,
  };
}

/** Shows a few actions under every profile. The first is in focus, and the others are there to be confused with it. */
export function compareProfiles(
  original: EventTable,
  actions: readonly Action[],
  { origin, touched }: Injection,
  analyse: (profile: Profile) => Analysis,
): Comparison {
  const { merged, folding } = analyse('auto');
  const firstCopy = (row: number): number => bisect(origin.length, (at) => origin[at] >= row);
  const copyOf = (row: number): number =>
    origin[firstCopy(row)] === row ? folding.primaryOf(firstCopy(row)) : NONE;
  const nodes = new Map<number, PanelNode>();
  const idOf = new Map<number, string>();
  actions.forEach((rows, action) => {
    for (const stage of STAGES) {
      for (const row of rows[stage].slice(0, action === 0 ? MOST_IN_FOCUS : 1)) {
        if (nodes.has(row)) continue;
        const copy = copyOf(row);
        const id = original.key(row);
        const event = copy === NONE ? original.event(row) : merged.event(copy);
        const deliveries = firstCopy(row + 1) - firstCopy(row);
        nodes.set(row, { id, stage, action, event, source: original.ref(row), deliveries });
        if (copy !== NONE) idOf.set(copy, id);
      }
    }
  });

  const [focus] = actions;
  const drawn = [...nodes.values()];
  const own = drawn.filter(({ action }) => action === 0);
  const delivered = own.flatMap(({ event, deliveries }) => Array<ContractEvent>(deliveries).fill(event));
  const anchor = copyOf(focus.tool[0] ?? focus.decision[0] ?? focus.effect[0] ?? focus.prompt[0]);
  const panels = PROFILES.map((profile) =>
    panel(analyse(profile), anchor, idOf, canonicalBytes(delivered, profile)),
  );
  return {
    nodes: drawn,
    undrawn: STAGES.reduce((sum, stage) => sum + focus[stage].length, 0) - own.length,
    panels: Object.fromEntries(panels.map((one) => [one.profile, one])) as Comparison['panels'],
    idle: (Object.keys(touched) as Fault[]).filter((fault) => touched[fault] === 0).sort(),
  };
}
