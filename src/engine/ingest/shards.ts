import { mixHash } from '../model/dictionary';
import { LIMITS } from '../model/limits';
import type { Location, Notice, Source } from '../model/source';

/** One of the threads that share out the groups of a file. */
export interface Shard {
  readonly index: number;
  readonly count: number;
}

export const SOLE_SHARD: Shard = { index: 0, count: 1 };

/** Every shard parses the whole file, so further ones gain little. */
const MOST_SHARDS = 4;
const WORTH_SHARING = 16 * 1024 * 1024;

/** The shards of a file, which gets its share of the threads. */
export function shardsFor(bytes: number, totalBytes: number, threads: number): Shard[] {
  const share = bytes < WORTH_SHARING ? 1 : Math.round((threads * bytes) / totalBytes);
  const count = Math.min(Math.max(1, share), MOST_SHARDS);
  return Array.from({ length: count }, (_, index) => ({ index, count }));
}

/** Goes by the end of a group's name, where ids differ. */
export function isInShard({ index, count }: Shard, group = ''): boolean {
  if (count === 1) return true;
  let hash = 0;
  for (let at = Math.max(0, group.length - 6); at < group.length; at++)
    hash = (Math.imul(hash, 31) + group.charCodeAt(at)) | 0;
  return (mixHash(hash, 0) >>> 1) % count === index;
}

type Remarks = Pick<Source, 'problems' | 'notices'>;

const byOffset = (a: Location | undefined, b: Location | undefined): number =>
  (a?.offset ?? -1) - (b?.offset ?? -1);

/**
 * What the shards of a file say of it, the same however many they are. A notice stands once, at its first place. One
 * with no place is about the whole file, and stands only if every shard gives it.
 */
export function joinRemarks(shards: readonly Remarks[]): Remarks {
  const said = shards.map(({ notices }) => new Set(notices.map(({ sentence }) => sentence)));
  const firsts = new Map<string, Notice>();
  for (const notice of shards.flatMap(({ notices }) => notices).sort((a, b) => byOffset(a.at, b.at))) {
    const holds = notice.at || said.every((sentences) => sentences.has(notice.sentence));
    if (holds && !firsts.has(notice.sentence)) firsts.set(notice.sentence, notice);
  }
  const problems = shards.flatMap(({ problems }) => problems).sort(byOffset);
  return {
    problems: problems.slice(0, LIMITS.listedProblems),
    notices: [...firsts.values()].slice(0, LIMITS.listedProblems),
  };
}
