import { tzOffset } from '@date-fns/tz';
import { InputError } from './limits';
import { quote } from './text';
import { type Instant, isWritable, parseTime } from './time';

const MINUTE = 60000;
const DAY = 86400000;

/** The hours east of UTC that an abbreviation can mean. One with several meanings settles nothing. */
// biome-ignore format: a table
const ABBREVIATIONS = new Map(Object.entries({
  Z: [0], UT: [0], UTC: [0], GMT: [0], WET: [0], WEST: [1], CET: [1], CEST: [2], EET: [2], EEST: [3],
  WAT: [1], CAT: [2], SAST: [2], EAT: [3], IDT: [3], PKT: [5], WIB: [7], HKT: [8], SGT: [8], JST: [9], KST: [9],
  AWST: [8], ACST: [9.5], ACDT: [10.5], AEST: [10], AEDT: [11], NZST: [12], NZDT: [13],
  HST: [-10], AKST: [-9], AKDT: [-8], PDT: [-7], MST: [-7], MDT: [-6], EST: [-5], EDT: [-4], ADT: [-3],
  NST: [-3.5], NDT: [-2.5],
  AST: [-4, 3], BST: [1, 6], CDT: [-4, -5], CST: [-6, -5, 8], IST: [1, 2, 5.5], PST: [-8, 8],
}));

const ASK = 'give the zone with --zone, such as Europe/Berlin or +02:00';

/** The minutes east of UTC that a wall time can have in a zone: two as clocks go back, none as they go forward. */
function offsetsIn(zone: string, wall: number): number[] | undefined {
  const name = zone.trim().toUpperCase();
  const hours = ABBREVIATIONS.get(name);
  if (hours) return hours.length === 1 ? [hours[0] * 60] : undefined;
  const fixed = parseTime(`1970-01-02T00:00:00${name.replace(/([+-])(\d)(?!\d)/, '$10$2')}`);
  if (fixed) return [(DAY - fixed.ms) / MINUTE];
  // Moscow time has changed its offset. Other bare words are refused, because `Intl` guesses at some.
  const region = name === 'MSK' ? 'Europe/Moscow' : zone.trim();
  if (!/^[a-z]+\/(?!.*[+-]\d\d:?\d\d)/i.test(region)) return undefined;
  const at = (ms: number): number => tzOffset(region, new Date(ms));
  const near = [...new Set([at(wall - DAY), at(wall + DAY)])];
  return near.some(Number.isNaN) ? undefined : near.filter((offset) => at(wall - offset * MINUTE) === offset);
}

function offsetOf(local: string, wall: number, named: string | undefined, given: string | undefined): number {
  let offsets = named ? offsetsIn(named, wall) : undefined;
  const meanings = ABBREVIATIONS.get(named?.toUpperCase() ?? '');
  if (!offsets && !given) {
    if (!named) throw new InputError(`the time ${quote(local)} names no zone; ${ASK}`);
    throw new InputError(`the zone ${quote(named)} is ${meanings ? 'ambiguous' : 'unknown'}; ${ASK}`);
  }
  offsets ??= offsetsIn(given as string, wall);
  if (!offsets) throw new InputError(`the zone ${quote(given)} is unknown or ambiguous; ${ASK}`);
  if (offsets.length === 1) return offsets[0];
  // In the hour that is repeated, the abbreviation tells summer time from winter time.
  const meant = meanings?.find((hours) => offsets.includes(hours * 60));
  if (meant !== undefined) return meant * 60;
  const problem = offsets.length === 0 ? 'does not exist' : 'occurs twice';
  throw new InputError(
    `the time ${quote(local)} ${problem} in its zone, where the clocks change; give an offset with --zone, such as +02:00`,
  );
}

/** Logs stay in one minute and zone for many records, and a look-up in the zone database is slow. */
const last = {
  minute: Number.NaN,
  named: '' as string | undefined,
  given: '' as string | undefined,
  offset: 0,
};

/**
 * The instant of a local date-time such as `2026-01-01 10:00:00.123`. `named` is the zone that the record states:
 * an IANA name, an offset or an abbreviation. `given` is the analyst's, used only if that settles nothing.
 * Throws an `InputError` that says what to supply.
 */
export function zonedTime(local: string, named: string | undefined, given?: string): Instant {
  const wall = parseTime(`${local.trim()}Z`);
  if (!wall) throw new InputError(`${quote(local)} is not a date and time such as 2026-01-31 10:00:00`);
  const minute = Math.floor(wall.ms / MINUTE);
  if (minute !== last.minute || named !== last.named || given !== last.given) {
    Object.assign(last, { offset: offsetOf(local, wall.ms, named, given), minute, named, given });
  }
  const ms = wall.ms - Math.round(last.offset * MINUTE);
  if (!isWritable(ms))
    throw new InputError(`the time ${quote(local)} lies outside the years 1 to 9999 in UTC`);
  return { ms, ns: wall.ns };
}
