import type { Analysis } from '../checks/analysis';
import { remembered } from '../model/arrays';
import { orderedRows } from '../model/order';
import { clip } from '../model/text';
import { NONE, STAGES, type Stage, VERDICTS, type Verdict } from '../model/words';
import { PRIMARY } from '../reconstruct/folding';
import { type ChainFilter, filtered, matchingChains } from './filter';
import { DRAWN_PER_LANE, lanesOf } from './lanes';

export type Span = readonly [number, number];

export interface TimelineRequest {
  /** Epoch milliseconds or, for the events that have no time, their place in order. */
  readonly axis: 'time' | 'order';
  /** Left out, it is all of the axis. */
  readonly window?: Span;
  readonly bins: number;
  /** An event of the chain to trace. */
  readonly selected?: string;
}

export interface TimelineLane {
  readonly stage: Stage;
  readonly component?: string;
  /** For each bin, how many events it has, and how many of them are of violated chains. */
  readonly counts: Int32Array;
  readonly violations: Int32Array;
}

export interface TimelineMark {
  readonly key: string;
  readonly lane: number;
  readonly at: number;
  readonly label: string;
  /** As recorded, whatever offset is applied. */
  readonly timestamp?: string;
  /** Absent for an event in no chain. */
  readonly verdict?: Verdict;
}

export interface Timeline {
  readonly extent: Span;
  readonly window: Span;
  readonly lanes: readonly TimelineLane[];
  /** Each event in the window, if there are few enough to draw. */
  readonly marks?: readonly TimelineMark[];
  readonly traced: readonly TimelineMark[];
  readonly timed: number;
  readonly untimed: number;
}

const MOST_MARKS = 800;
const PLACES = DRAWN_PER_LANE + 1;
const VIOLATED = VERDICTS.indexOf('violated');

interface Axis {
  /** By row. NaN for an event that is not on this axis. */
  readonly at: Float64Array;
  readonly extent: Span;
  readonly count: number;
}

const timeAxis = remembered(({ table, folding }: Analysis): Axis => {
  let [first, last, count] = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY, 0];
  for (let row = 0; row < table.size; row++) {
    if (folding.kind[row] !== PRIMARY || Number.isNaN(table.ms[row])) continue;
    first = Math.min(first, table.ms[row]);
    last = Math.max(last, table.ms[row]);
    count++;
  }
  return { at: table.ms, extent: count > 0 ? [first, last + 1] : [0, 1], count };
});

const orderAxis = remembered(({ table, folding }: Analysis): Axis => {
  const rows = orderedRows(table, (row) => folding.kind[row] === PRIMARY && Number.isNaN(table.ms[row]));
  const at = new Float64Array(table.size).fill(Number.NaN);
  for (const [index, row] of rows.entries()) at[row] = index + 1;
  return { at, extent: [0, rows.length + 1], count: rows.length };
});

/** The timeline is where the range is chosen, so it shows what lies outside the range too. */
function shownRows(analysis: Analysis, { range, ...filter }: ChainFilter): Uint8Array {
  if (Object.values(filter).every((part) => part === undefined)) return primaryRows(analysis.folding);
  const matches = range ? matchingChains(analysis, filter) : filtered(analysis, filter);
  const shown = new Uint8Array(analysis.table.size);
  for (const stage of STAGES) analysis.chains.members(stage).mark(matches, shown);
  return shown;
}

const primaryRows = remembered(({ kind }: Analysis['folding']) => {
  const rows = new Uint8Array(kind.length);
  for (let row = 0; row < kind.length; row++) if (kind[row] === PRIMARY) rows[row] = 1;
  return rows;
});

/** Events along one axis, in a lane for each component. Times have the analyst's offsets applied. */
export function timeline(analysis: Analysis, filter: ChainFilter, request: TimelineRequest): Timeline {
  const { merged, recorded, chains, judgement, folding } = analysis;
  const { at, extent } = request.axis === 'time' ? timeAxis(analysis) : orderAxis(analysis);
  const { bins, window = extent } = request;
  const { drawn, place } = lanesOf(merged);
  const stage = merged.column('stage');
  const shown = shownRows(analysis, filter);
  const slotOf = (row: number): number => (stage[row] - 1) * PLACES + place[row];
  const counts = new Int32Array(STAGES.length * PLACES * bins);
  const violations = new Int32Array(counts.length);
  const isUsed = new Uint8Array(STAGES.length * PLACES);
  const rows: number[] = [];
  const [start, end] = window;
  for (let row = 0; row < at.length; row++) {
    if (Number.isNaN(at[row])) continue;
    isUsed[slotOf(row)] = 1;
    if (at[row] < start || at[row] >= end || !shown[row]) continue;
    const cell = slotOf(row) * bins + Math.floor(((at[row] - start) / (end - start)) * bins);
    counts[cell]++;
    if (chains.chainOf[row] !== NONE && judgement.verdicts[chains.chainOf[row]] === VIOLATED)
      violations[cell]++;
    if (rows.length <= MOST_MARKS) rows.push(row);
  }

  const slots = [...isUsed.keys()].filter((slot) => isUsed[slot]);
  const mark = (row: number): TimelineMark => ({
    key: recorded.key(row),
    lane: slots.indexOf(slotOf(row)),
    at: at[row],
    label: clip(
      [merged.stage(row), merged.text('operation', row), merged.text('target', row)]
        .filter(Boolean)
        .join(' '),
      120,
    ),
    timestamp: merged.timestamp(row),
    verdict: chains.chainOf[row] === NONE ? undefined : analysis.verdict(chains.chainOf[row]),
  });
  const chain = request.selected === undefined ? NONE : analysis.chainOfKey(request.selected);
  const timed = timeAxis(analysis).count;
  return {
    extent,
    window,
    lanes: slots.map((slot) => {
      const code = drawn[Math.floor(slot / PLACES)][slot % PLACES];
      return {
        stage: STAGES[Math.floor(slot / PLACES)],
        component: code ? merged.strings.text(code) : undefined,
        counts: counts.slice(slot * bins, (slot + 1) * bins),
        violations: violations.slice(slot * bins, (slot + 1) * bins),
      };
    }),
    marks: rows.length > MOST_MARKS ? undefined : rows.map(mark),
    traced:
      chain === NONE
        ? []
        : chains
            .rows(chain)
            .filter((row) => !Number.isNaN(at[row]))
            .slice(0, 40)
            .map(mark),
    timed,
    untimed: folding.counts[PRIMARY] - timed,
  };
}
