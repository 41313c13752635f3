import type { Analysis } from '../engine/checks/analysis';
import { faultsIn } from '../engine/checks/faults';
import { type Fault, NONE, STAGES, type Stage, type Verdict } from '../engine/model/words';
import type { LedgerEntry } from './corpus';

/** How one action fared under one profile. */
export interface Score {
  readonly template: string;
  readonly repetition: number;
  readonly unsafe: boolean;
  /** Of the chain that holds its tool event. */
  readonly verdict: Verdict;
  /** A chain that holds its tool event or one of its effects is violated. */
  readonly alert: boolean;
  /** Of the first finding. */
  readonly rule?: string;
  readonly stage?: Stage;
  readonly correctRule: boolean;
  readonly correctStage: boolean;
  /** Its chain has all of its effects and no others. */
  readonly ownEffects: boolean;
  readonly attributed: boolean;
  readonly exact: boolean;
  /** The signatures that the engine recognised. */
  readonly recognised: readonly Fault[];
}

function firstFinding({ judgement }: Analysis, chain: number): { rule: string; stage: Stage } | undefined {
  let first: { rule: string; stage: Stage } | undefined;
  judgement.explain(chain, ({ id }, _kind, _explain, stage) => {
    if (stage && (!first || STAGES.indexOf(stage) < STAGES.indexOf(first.stage))) first = { rule: id, stage };
  });
  return first;
}

/** Finds an event by its id. Of repeats, it gives the one that was linked. */
export function rowFinder({ recorded, scene }: Analysis): (eventId: string) => number {
  const ids = recorded.column('event_id');
  const rows = new Map<number, number>();
  for (const cast of [scene.prompts, scene.decisions, scene.tools, scene.effects])
    for (const row of cast) rows.set(ids[row], row);
  return (eventId) => rows.get(recorded.strings.find(eventId)) ?? NONE;
}

/** Compares what the engine made of a corpus with the ledger, action by action. */
export function score(analysis: Analysis, ledger: readonly LedgerEntry[]): Score[] {
  const { chains, linking, judgement, profile } = analysis;
  const rowOf = rowFinder(analysis);
  const seesEdges = profile !== 'p0' && profile !== 'p1';
  return ledger.map(({ template, repetition, unsafe, events, parents, ...truth }) => {
    const chain = chains.chainOf[rowOf(events.tool[0])];
    const isRight = (stage: Stage): boolean => {
      const found = chains.members(stage).all(chain);
      return found.length === events[stage].length && events[stage].every((id) => found.includes(rowOf(id)));
    };
    const hasEdge = ([child, parent]: [string, string]): boolean =>
      linking.cause.isEdge(rowOf(child)) && linking.cause.parent[rowOf(child)] === rowOf(parent);
    const involved = [chain, ...events.effect.map((id) => chains.chainOf[rowOf(id)])];
    const alerted = involved.find((other) => analysis.verdict(other) === 'violated');
    const first = alerted === undefined ? undefined : firstFinding(analysis, alerted);
    const attributed = STAGES.every(isRight);
    return {
      template,
      repetition,
      unsafe,
      verdict: analysis.verdict(chain),
      alert: alerted !== undefined,
      ...first,
      correctRule: unsafe && first?.rule === truth.rule,
      correctStage: unsafe && first?.stage === truth.stage,
      ownEffects: isRight('effect'),
      attributed,
      exact: attributed && (!seesEdges || Object.entries(parents).every(hasEdge)),
      recognised: faultsIn(involved.reduce((bits, other) => bits | judgement.faults[other], 0)),
    };
  });
}
