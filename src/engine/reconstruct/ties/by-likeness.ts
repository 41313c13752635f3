import { ensure } from '../../model/arrays';
import type { Column } from '../../model/contract';
import { where } from '../scene';
import { type Calls, MOST_WEIGHED } from './calls';
import { type Pattern, patternOf, type Said, saidBy } from './resemblance';

/** `isComplete` is false if more calls were running than could be compared. */
type Found = (effect: number, tools: readonly number[], isComplete: boolean) => void;

/** The calls that are running at a time that only moves forward, by the words in them. */
class Running {
  private readonly byWord = new Map<string, Set<number>>();
  private readonly said = new Map<number, Said>();
  private sweepAt = 64;

  constructor(private readonly calls: Calls) {}

  add(tool: number, now: number): void {
    const said = saidBy(this.calls, tool);
    this.said.set(tool, said);
    for (const word of said.words) ensure(this.byWord, word, () => new Set()).add(tool);
    if (this.said.size < this.sweepAt) return;
    for (const other of this.said.keys()) if (this.calls.closes(other) < now) this.remove(other);
    this.sweepAt = 64 + 2 * this.said.size;
  }

  like(pattern: Pattern, now: number): { tools: number[]; isComplete: boolean } {
    const tools: number[] = [];
    let compared = 0;
    for (const tool of this.withRarest(pattern.keys) ?? []) {
      if (this.calls.closes(tool) < now) this.remove(tool);
      else if (++compared > MOST_WEIGHED) return { tools, isComplete: false };
      else if (pattern.fits(this.said.get(tool) as Said)) tools.push(tool);
    }
    return { tools, isComplete: true };
  }

  private withRarest(words: readonly string[]): ReadonlySet<number> | undefined {
    let rarest: ReadonlySet<number> | undefined;
    for (const word of words) {
      const tools = this.byWord.get(word);
      if (!tools) return undefined;
      if (!rarest || tools.size < rarest.size) rarest = tools;
    }
    return rarest;
  }

  private remove(tool: number): void {
    for (const word of (this.said.get(tool) as Said).words) {
      const tools = this.byWord.get(word) as Set<number>;
      tools.delete(tool);
      if (tools.size === 0) this.byWord.delete(word);
    }
    this.said.delete(tool);
  }
}

/** Finds the calls that name an effect's operation and target, or hold its statement, and ran at its time. */
export function findLikeCalls(calls: Calls, effects: readonly number[], found: Found): void {
  const { table } = calls;
  const { ms } = table;
  const timed = where(effects, (row) => !Number.isNaN(ms[row])).sort((a, b) => ms[a] - ms[b]);
  if (timed.length === 0) return;
  const tools = where(calls.rows, (tool) => !Number.isNaN(ms[tool]) && !calls.isOnFiles(tool)).sort(
    (a, b) => calls.opens(a) - calls.opens(b),
  );
  const namesAnother = (column: Column, tool: number, effect: number): boolean => {
    const ids = table.column(column);
    return (
      ids[effect] !== 0 && ids[tool] !== 0 && calls.records(tool).every((row) => ids[row] !== ids[effect])
    );
  };

  const running = new Running(calls);
  let next = 0;
  let busyUntil = Number.NEGATIVE_INFINITY;
  for (const effect of timed) {
    const now = ms[effect];
    for (; next < tools.length && calls.opens(tools[next]) <= now; next++) {
      const closes = calls.closes(tools[next]);
      if (closes >= now) running.add(tools[next], now);
      busyUntil = Math.max(busyUntil, closes);
    }
    const pattern = now <= busyUntil ? patternOf(table, effect) : undefined;
    if (!pattern) continue;
    const named = running.like(pattern, now);
    const { tools: like, isComplete } =
      named.tools.length === 0 && pattern.wider ? running.like(pattern.wider(), now) : named;
    const fitting = like.filter(
      (tool) => !namesAnother('trace_id', tool, effect) && !namesAnother('call_id', tool, effect),
    );
    // A refusal that is followed by an approved retry must not make the retry's effect doubtful.
    const ran = fitting.filter((tool) => !calls.isBlocked(tool));
    if (fitting.length > 0) found(effect, ran.length > 0 ? ran : fitting, isComplete);
  }
}
