import { ensure, remembered } from '../model/arrays';
import type { EventTable } from '../model/table';
import { compareText, counted } from '../model/text';
import { formatTime } from '../model/time';
import { actionOf, type Context } from './findings';
import type { Timeline } from './model';

export const SLICES = 120;
const MOST_LANES = 10;
/** A case with no more actions than this has them all listed. */
const SMALL_CASE = 200;

interface Density {
  readonly start: number;
  readonly end: number;
  readonly untimed: number;
  /** The busiest first, by the code of the component. */
  readonly lanes: readonly (readonly [number, Int32Array])[];
}

const sliceOf = ({ start, end }: Pick<Density, 'start' | 'end'>, ms: number): number =>
  Math.min(SLICES - 1, Math.floor(((ms - start) / (end - start || 1)) * SLICES));

const densityOf = remembered((table: EventTable): Density => {
  const { ms, size, strings } = table;
  const range = { start: Number.POSITIVE_INFINITY, end: Number.NEGATIVE_INFINITY };
  for (let row = 0; row < size; row++) {
    if (ms[row] < range.start) range.start = ms[row];
    if (ms[row] > range.end) range.end = ms[row];
  }
  const component = table.column('component');
  const totals = new Map<number, { count: number }>();
  const none = (): { count: number } => ({ count: 0 });
  let untimed = 0;
  for (let row = 0; row < size; row++) {
    if (Number.isNaN(ms[row])) untimed++;
    else ensure(totals, component[row], none).count++;
  }
  const busiest = [...totals]
    .sort(([a, one], [b, other]) => other.count - one.count || compareText(strings.text(a), strings.text(b)))
    .slice(0, totals.size > MOST_LANES ? MOST_LANES - 1 : MOST_LANES);
  const lanes = new Map(busiest.map(([code]) => [code, new Int32Array(SLICES)]));
  // The others share a lane, whose code is minus their number.
  const others = busiest.length - totals.size;
  if (others) lanes.set(others, new Int32Array(SLICES));
  for (let row = 0; row < size; row++)
    if (!Number.isNaN(ms[row]))
      ((lanes.get(component[row]) ?? lanes.get(others)) as Int32Array)[sliceOf(range, ms[row])]++;
  return { ...range, untimed, lanes: [...lanes] };
});

/** Every record at its recorded time, and the reported actions among them. */
export function timelineOf(context: Context, reported: readonly number[]): Timeline {
  const { analysis, censor } = context;
  const { merged, chains } = analysis;
  const density = densityOf(merged);
  const { start, end, untimed, lanes } = density;
  const listed =
    chains.count <= SMALL_CASE || reported.length === 0
      ? analysis.ordered().slice(0, SMALL_CASE)
      : analysis.inOrder([...reported]);
  for (const chain of listed) censor.study(chains.anchor(chain));
  const name = (code: number): string =>
    code > 0
      ? censor.value(merged.strings.text(code), 'component')
      : code === 0
        ? '(unnamed)'
        : counted(-code, 'other');
  return {
    ...(lanes.length > 0 && { start: formatTime({ ms: start, ns: 0 }), end: formatTime({ ms: end, ns: 0 }) }),
    lanes: lanes.map(([code, events]) => ({ component: name(code), events: [...events] })),
    marks: reported.flatMap((chain) => {
      const row = chains.anchor(chain);
      if (Number.isNaN(merged.ms[row])) return [];
      const lane = lanes.findIndex(([code]) => code < 0 || code === merged.column('component')[row]);
      return { chain: analysis.chainId(chain), lane, slice: sliceOf(density, merged.ms[row]) };
    }),
    untimed,
    actions: listed.map((chain) => actionOf(context, chain)),
  };
}
