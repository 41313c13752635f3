import { differs } from '../model/arrays';
import { rowOrder } from '../model/order';
import type { EventTable } from '../model/table';
import { WORD } from '../model/words';
import { traitsReader } from './format-traits';
import { threadKey } from './thread-keys';
import { isSameTool, mayStandFor } from './tool-names';
import { type Match, type Rivals, rivalsBy, zip } from './witness-rivals';

/** For each record that is not matched, the host of the last matched one before it in its own log of the session. */
function places(table: EventTable, all: Rivals, matches: readonly Match[]): Map<number, number> {
  const session = table.column('session_id');
  const hostOf = new Map(matches);
  for (const [, host] of matches) hostOf.set(host, host);
  const found = new Map<number, number>();
  for (const rows of [all.loose, all.hosts]) {
    const last = new Map<string, number>();
    for (const row of rows.toSorted(rowOrder(table))) {
      const log = `${session[row]} ${table.sourceIndex(row)}`;
      const [host, before] = [hostOf.get(row), last.get(log)];
      if (host !== undefined) last.set(log, host);
      else if (before !== undefined) found.set(row, before);
    }
  }
  return found;
}

/** Two logs of one session: the nth of some equal calls in one is the nth in the other, if both have as many. */
export function byOrder(table: EventTable, all: Rivals): Match[] {
  const [session, status, unanswered, parent, child, digest] = (
    ['session_id', 'status', 'unanswered', 'parent_id', 'child_session', 'args_digest'] as const
  ).map((name) => table.column(name));
  const isBlocked = (row: number): boolean => status[row] === WORD.denied || status[row] === WORD.not_started;
  const [output, role] = [table.column('output'), table.column('witness')];
  const traitsAt = traitsReader(table);
  // `codex exec` cannot ask for approval, and lists such a call as failed. It lists every call that has an item.
  const isUnasked = (loose: number, host: number): boolean =>
    status[loose] === WORD.failed &&
    !output[loose] &&
    status[host] === WORD.denied &&
    role[host] === WORD.client &&
    traitsAt(loose).countsCalls === true &&
    traitsAt(host).isWholeSession === true;
  const agree = ([a, b]: Match): boolean =>
    !differs(child, a, b) &&
    (unanswered[a] !== 0 || unanswered[b] !== 0 || isBlocked(a) === isBlocked(b) || isUnasked(a, b));
  const matches: Match[] = [];
  const isMatched = new Uint8Array(table.size);
  const take = (rivals: Rivals, fits = agree): boolean => {
    const pairs = zip(rivals);
    if (pairs.length === 0 || !pairs.every(fits)) return false;
    for (const pair of pairs) {
      matches.push(pair);
      isMatched[pair[0]] = isMatched[pair[1]] = 1;
    }
    return true;
  };
  const only = ({ loose, hosts }: Rivals, test: (row: number) => boolean): Rivals => ({
    loose: loose.filter(test),
    hosts: hosts.filter(test),
  });
  const rest = (rivals: Rivals): Rivals => only(rivals, (row) => !isMatched[row]);

  let uneven = rivalsBy(table, all, (row) => `${session[row]} ${threadKey(table, row)}`).filter(
    (rivals) => !take(rivals),
  );
  // One log may leave out the refused calls, or hold only some of the session's turns.
  const turns = new Set(matches.map(([, host]) => parent[host]));
  uneven = uneven.filter((rivals) => {
    const { loose, hosts } = only(rivals, (row) => !isBlocked(row));
    return !take({
      loose,
      hosts: loose.length < hosts.length ? hosts.filter((row) => turns.has(parent[row])) : hosts,
    });
  });
  // It may also leave out a call that failed before it began, or end early. A place is the surer sign.
  const placeOf = uneven.length > 0 ? places(table, all, matches) : undefined;
  for (const rivals of uneven) {
    const placed = only(rivals, (row) => placeOf?.has(row) === true);
    for (const near of rivalsBy(table, placed, (row) => `${placeOf?.get(row)}`)) take(near);
    for (const alike of rivalsBy(table, rest(rivals), (row) => `${status[row]}`)) take(alike);
  }

  const nameOf = (row: number): string => (table.text('operation', row) ?? '').replace(/^_/, '');
  const isRenamed = (pair: Match): boolean => {
    const [own, given] = pair.map(nameOf);
    return own !== given && (isSameTool(own, given) || mayStandFor(given, own)) && agree(pair);
  };
  const unmatched = only(all, (row) => !isMatched[row] && digest[row] !== 0);
  for (const rivals of rivalsBy(table, unmatched, (row) => `${session[row]} ${digest[row]}`))
    take(rivals, isRenamed);
  return matches;
}
