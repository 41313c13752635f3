import { Analysis } from '../engine/checks/analysis';
import { tableOf } from '../engine/ingest/evidence';
import { ensure } from '../engine/model/arrays';
import { rowOrder } from '../engine/model/order';
import type { EventTable } from '../engine/model/table';
import { type Fault, NONE, PROFILES, type Profile } from '../engine/model/words';
import { byStage } from '../engine/views/chain';
import { chainClaims } from '../engine/views/claims';
import { chainTitle } from '../engine/views/labels';
import { repeatRows } from './copy';
import { type LedgerEntry, writeBatches } from './corpus';
import { faultLabel } from './faults';
import { type Injection, Injector } from './inject';
import { type Action, type Comparison, compareProfiles } from './panels';
import { DEFAULT_SEED } from './random';
import { rowFinder, type Score, score } from './score';
import { findTemplate, plainTemplate } from './templates';
import type { Template } from './templates/template';

export interface Scene extends Comparison {
  /** The field that is at issue. It does not change with the faults. */
  readonly field?: string;
}

export interface TemplateScene extends Scene {
  /** Each profile's answer against the ledger. */
  readonly scores: Readonly<Record<Profile, Score>>;
}

export interface CaseScene extends Scene {
  readonly title: string;
}

function analyser(table: EventTable, assumptions?: Analysis['assumptions']): (profile: Profile) => Analysis {
  const analyses = new Map<Profile, Analysis>();
  return (profile) => ensure(analyses, profile, () => new Analysis(table, profile, assumptions));
}

function fieldAtIssue(analysis: Analysis, chain: number): string | undefined {
  return chainClaims(analysis, chain, ['finding']).findings[0]?.field;
}

/** A template's workflow, overlapping two ordinary ones. They are written first, so their ids stay as it changes. */
function staged(template: Template): {
  sound: Analysis;
  focus: LedgerEntry;
  actions: Action[];
  field?: string;
} {
  const plain = plainTemplate(template.family);
  const { events, ledger } = writeBatches([{ templates: [plain, plain, template], repetition: 1 }]);
  const sound = new Analysis(tableOf(events, 'synthetic'));
  const rowOf = rowFinder(sound);
  const [before, after, focus] = ledger;
  const actions = [focus, before, after].map((entry) => byStage((stage) => entry.events[stage].map(rowOf)));
  return { sound, focus, actions, field: fieldAtIssue(sound, sound.chains.chainOf[actions[0].tool[0]]) };
}

export function templateScene(template: Template, faults: readonly Fault[]): TemplateScene {
  const { sound, focus, actions, field } = staged(template);
  const injection = new Injector(sound.recorded, DEFAULT_SEED, sound).inject(faults);
  const analyse = analyser(injection.table);
  const scores = PROFILES.map((profile) => [profile, score(analyse(profile), [focus])[0]]);
  return {
    ...compareProfiles(sound.recorded, actions, injection, analyse),
    field: field ?? staged(findTemplate(template.twin) ?? template).field,
    scores: Object.fromEntries(scores),
  };
}

/** The chains just before and just after one, found without sorting them all. */
function neighbours({ chains, merged }: Analysis, chain: number): number[] {
  const order = rowOrder(merged);
  const own = chains.anchor(chain);
  const nearest = { before: NONE, after: NONE };
  for (let other = 0; other < chains.count; other++) {
    const row = chains.anchor(other);
    const sign = Math.sign(order(row, own));
    const side = sign < 0 ? 'before' : 'after';
    if (other !== chain && (nearest[side] === NONE || sign * order(row, chains.anchor(nearest[side])) < 0))
      nearest[side] = other;
  }
  return [nearest.before, nearest.after].filter((other) => other !== NONE);
}

interface FaultyCopy {
  readonly label: string;
  readonly injection: Injection;
  readonly analyse: (profile: Profile) => Analysis;
}

/** Only the last, since a copy may be as large as the case. It serves while the analyst steps from chain to chain. */
const lastCopy = new WeakMap<Analysis, FaultyCopy>();

function faultyCopy(analysisOf: (profile: Profile) => Analysis, faults: readonly Fault[]): FaultyCopy {
  const sound = analysisOf('auto');
  const label = faultLabel(faults);
  if (lastCopy.get(sound)?.label !== label) {
    lastCopy.delete(sound);
    const injection = new Injector(sound.recorded, DEFAULT_SEED, sound).inject(faults);
    const analyse = faults.length > 0 ? analyser(injection.table, sound.assumptions) : analysisOf;
    lastCopy.set(sound, { label, injection, analyse });
  }
  return lastCopy.get(sound) as FaultyCopy;
}

/** How many chains to either side of the one shown a large case's copy holds. */
const SURROUNDINGS = 500;

/** A chain with those around it in time and those that handed off to it, as a case of its own. */
function excerpt(sound: Analysis, chain: number): EventTable {
  const { chains, linking, folding, recorded } = sound;
  const ordered = sound.ordered();
  const place = ordered.indexOf(chain);
  const kept = new Set(ordered.slice(Math.max(0, place - SURROUNDINGS), place + SURROUNDINGS));
  const isKept = new Uint8Array(recorded.size);
  for (const member of kept) {
    for (const row of chains.rows(member)) isKept[row] = 1;
    const caller = linking.cause.parent[chains.prompts.first(member)] ?? NONE;
    if (caller !== NONE) kept.add(chains.chainOf[caller]);
  }
  return repeatRows(recorded, (row) => isKept[folding.primaryOf(row)]).table;
}

/** A chain of a case, as `auto` has it, between its neighbours in time. Faults go into a copy. */
export function caseScene(
  wholeCase: (profile: Profile) => Analysis,
  chainInCase: number,
  faults: readonly Fault[],
): CaseScene {
  const whole = wholeCase('auto');
  const isLarge = whole.chains.count > 2 * SURROUNDINGS;
  const analysisOf = isLarge ? analyser(excerpt(whole, chainInCase), whole.assumptions) : wholeCase;
  const sound = analysisOf('auto');
  const chain = sound.chainOfKey(whole.chainId(chainInCase));
  const actions = [chain, ...neighbours(sound, chain)].map(
    (index): Action => byStage((stage) => sound.chains.members(stage).all(index)),
  );
  const { injection, analyse } = faultyCopy(analysisOf, faults);
  return {
    ...compareProfiles(sound.recorded, actions, injection, analyse),
    field: fieldAtIssue(sound, chain),
    title: chainTitle(sound, chain),
  };
}
