import { Analysis } from '../engine/checks/analysis';
import { ANSWER_BITS, VIOLATED } from '../engine/checks/judge';
import { type Column, type Field, RECEIPT_FIELDS } from '../engine/model/contract';
import type { SourceRef } from '../engine/model/source';
import type { EventTable } from '../engine/model/table';
import { counted } from '../engine/model/text';
import { FAULTS, type Fault, NONE } from '../engine/model/words';
import { chainTitle } from '../engine/views/labels';
import { fieldCost } from './bytes';
import { unchanged, withColumn } from './copy';
import { Aftermath, approvalComparisons, type Damage, type Fate } from './damage';
import { Injector } from './inject';
import { DEFAULT_SEED } from './random';

export interface FaultTrial extends Damage {
  readonly fault: Fault;
  /** The events that it changed. */
  readonly touched: number;
}

export interface FieldTrial extends Damage {
  readonly field: Field;
  /** The events that have it, and about what it adds to them as JSON. */
  readonly events: number;
  readonly bytes: number;
}

export interface DrilledFinding {
  readonly chainId: string;
  readonly title: string;
  readonly rule: string;
  readonly source: SourceRef;
  readonly fates: Partial<Record<Fault, Fate>>;
}

export interface Drill {
  readonly version: 1;
  readonly seed: number;
  readonly chains: number;
  readonly findingCount: number;
  /** The first `LISTED_FINDINGS`. */
  readonly findings: readonly DrilledFinding[];
  readonly faults: readonly FaultTrial[];
  readonly fields: readonly FieldTrial[];
  /** Whether removing the decisions loses a comparison or a finding. */
  readonly checksApprovals: boolean;
  /** The exit code of `drill`, and why. */
  readonly code: 0 | 1 | 3;
  readonly conclusions: readonly string[];
}

export const LISTED_FINDINGS = 100;

/** What a producer chooses to log. An importer's own marks, such as `withheld`, are not a producer's to drop. */
const DROPPABLE: readonly Field[] = [
  ...RECEIPT_FIELDS.filter((field) => !['schema_version', 'event_id', 'stage'].includes(field)),
  'session_id',
  'call_id',
  'spans',
  'child_session',
  'mode',
  'mandate_id',
  'request_id',
  'object_ids',
  'text',
  'arguments',
  'output',
];

function without(table: EventTable, field: Field): EventTable {
  if (field !== 'timestamp') return withColumn(table, field as Column, undefined);
  return table.with({ ms: new Float64Array(table.size).fill(Number.NaN), ns: new Int32Array(table.size) });
}

function violations(analysis: Analysis): { chain: number; rule: string }[] {
  const { violatedAt, answers } = analysis.judgement;
  const rules = [...answers];
  return analysis
    .inOrder(Array.from(violatedAt.keys()).filter((chain) => violatedAt[chain]))
    .flatMap((chain) =>
      rules.filter(([, all]) => (all[chain] & ANSWER_BITS) === VIOLATED).map(([rule]) => ({ chain, rule })),
    );
}

function conclude(
  { chains, scene }: Analysis,
  faults: readonly FaultTrial[],
): Pick<Drill, 'checksApprovals' | 'code' | 'conclusions'> {
  if (chains.count === 0)
    return { checksApprovals: false, code: 3, conclusions: ['There is no chain to drill.'] };
  const [{ comparisonsLost, unverifiable, touched }] = faults;
  const checksApprovals = comparisonsLost > 0 || unverifiable > 0;
  const failures = faults.flatMap(({ fault, vanishes, accused }) => [
    ...(vanishes > 0 ? [`Under ${fault}, ${counted(vanishes, 'finding')} would vanish without a sign.`] : []),
    ...(accused > 0 ? [`Under ${fault}, ${counted(accused, 'chain')} would be newly accused.`] : []),
  ]);
  const why = touched === 0 ? 'It records no decision.' : 'Its decisions bind nothing that a call repeats.';
  const approvals = checksApprovals
    ? `This evidence checks approvals: without the decisions, ${counted(comparisonsLost, 'comparison')} and ${counted(unverifiable, 'finding')} are lost.`
    : `Removing the decisions changes no comparison for any call that ran, so this evidence was not checking approvals. ${why}`;
  const sound = 'No single fault makes a finding vanish or accuses another chain.';
  const seesEffects = scene.effects.some((effect) => chains.chainOf[effect] !== NONE);
  const untried = faults.filter((trial) => trial.touched === 0).map(({ fault }) => fault);
  const gaps = [
    !seesEffects && 'No chain has an effect receipt, so what happened at the target is not checked at all.',
    untried.length > 0 && `${untried.join(', ')} found nothing to change.`,
  ].filter((gap) => gap !== false);
  return {
    checksApprovals,
    code: failures.length > 0 ? 1 : checksApprovals && seesEffects ? 0 : 3,
    conclusions: [approvals, ...(failures.length > 0 ? failures : [sound]), ...gaps],
  };
}

/**
 * Injects each fault into a copy of a case, then drops each field from one, and judges every copy under `auto`.
 * `pause` hears the share that is done between copies, and may throw to stop.
 */
export async function runDrill(
  sound: Analysis,
  seed = DEFAULT_SEED,
  pause?: (share: number) => Promise<void>,
): Promise<Drill> {
  const { recorded, chains, assumptions } = sound;
  const comparisons = approvalComparisons(sound);
  const all = violations(sound);
  const listed = all.slice(0, LISTED_FINDINGS);
  const findings = listed.map(
    ({ chain, rule }): DrilledFinding => ({
      chainId: sound.chainId(chain),
      title: chainTitle(sound, chain),
      rule,
      source: recorded.ref(chains.anchor(chain)),
      fates: {},
    }),
  );
  const costs = DROPPABLE.map((field) => ({ field, ...fieldCost(recorded, field) })).filter(
    ({ events }) => events > 0,
  );
  const faults: FaultTrial[] = [];
  const fields: FieldTrial[] = [];
  const aftermath = async (table: EventTable, origin: Int32Array): Promise<Aftermath> => {
    await pause?.((faults.length + fields.length) / (FAULTS.length + costs.length));
    return new Aftermath(sound, new Analysis(table, 'auto', assumptions), origin);
  };

  const injector = new Injector(recorded, seed, sound);
  for (const fault of FAULTS) {
    const { table, origin, touched } = injector.inject([fault]);
    const result = await aftermath(table, origin);
    listed.forEach(({ chain, rule }, index) => {
      findings[index].fates[fault] = result.fate(chain, rule);
    });
    faults.push({ fault, touched: touched[fault] ?? 0, ...result.damage(comparisons) });
  }
  const { origin } = unchanged(recorded);
  for (const cost of costs)
    fields.push({ ...cost, ...(await aftermath(without(recorded, cost.field), origin)).damage(comparisons) });
  return {
    version: 1,
    seed,
    chains: chains.count,
    findingCount: all.length,
    findings,
    faults,
    fields,
    ...conclude(sound, faults),
  };
}
