import type { Analysis } from '../../checks/analysis';
import { ensure } from '../../model/arrays';
import { clip } from '../../model/text';
import { NONE, PRIVILEGES, WORD } from '../../model/words';
import { type EventRef, eventRef } from '../claims';
import type { ChainFilter } from '../filter';
import { type Ending, ending } from '../list';

export const TOUCHED_KINDS = ['file', 'command', 'host', 'resource'] as const;
export type TouchedKind = (typeof TOUCHED_KINDS)[number];

export interface Touched extends Readonly<Record<Ending, number>> {
  readonly kind: TouchedKind;
  readonly name: string;
  /** `unknown` if no call says whether it writes. */
  readonly access: 'write' | 'unknown' | 'read';
  readonly privilege?: string;
  /** The first call. */
  readonly first: EventRef;
  /** Finds its calls. */
  readonly filter: ChainFilter;
}

export interface TouchedList {
  /** Writes first, and at most `LISTED` of each kind. */
  readonly things: readonly Touched[];
  readonly counts: Readonly<Record<TouchedKind, number>>;
}

const LISTED = 200;
const ACCESS_ORDER = ['write', 'unknown', 'read'] as const;
const HOST = /\b(?:https?|wss?|ftp|ssh):\/\/(?:[^\s/@'"]*@)?([^\s/:?#'"\\)]+)/gi;

interface Entry extends Record<Ending, number> {
  /** A dictionary code, or the text itself where the table holds it only inside another value. */
  readonly name: number | string;
  readonly row: number;
  access: number;
  privilege: number;
}

/** What the calls touched, by their own account. A call with no target counts under its operation. */
export function touched(analysis: Analysis): TouchedList {
  const { merged: table, chains } = analysis;
  const { strings } = table;
  const [target, operation, kind, access, privilege] = (
    ['target', 'operation', 'target_kind', 'access', 'privilege'] as const
  ).map((name) => table.column(name));
  const found = new Map(TOUCHED_KINDS.map((name) => [name, new Map<number | string, Entry>()]));
  for (const chain of analysis.ordered()) {
    const row = chains.tools.first(chain);
    if (row === NONE) continue;
    const effect = chains.effects.first(chain);
    const stated = access[row] || (effect === NONE ? 0 : access[effect] || WORD.write);
    const end = ending(analysis, chain);
    const add = (list: TouchedKind, name: number | string): void => {
      const entries = found.get(list) as Map<number | string, Entry>;
      const entry = ensure(entries, name, () => ({
        name,
        row,
        access: 2,
        privilege: 0,
        ran: 0,
        failed: 0,
        refused: 0,
        unknown: 0,
      }));
      entry[end]++;
      entry.access = Math.min(entry.access, stated === WORD.write ? 0 : stated === WORD.read ? 2 : 1);
      entry.privilege ||= privilege[row];
    };
    const others = table.list('other_targets', row);
    if (kind[row] === WORD.url || kind[row] === WORD.command) {
      const hosts = [table.text('target', row), ...others].join(' ').matchAll(HOST);
      for (const host of new Set(Array.from(hosts, ([, name]) => name.toLowerCase()))) add('host', host);
    }
    if (kind[row] === WORD.url) continue;
    const list = kind[row] === WORD.file ? 'file' : kind[row] === WORD.command ? 'command' : 'resource';
    if (target[row] || operation[row]) add(list, target[row] || operation[row]);
    for (const other of others) add(list, strings.find(other) || other);
  }

  const privileges = PRIVILEGES.map((name) => WORD[name]);
  const gravity = (entry: Entry): number =>
    entry.access * 4 + ((privileges.indexOf(entry.privilege) + 4) % 4);
  const listed = TOUCHED_KINDS.flatMap((kind) => {
    const entries = [...(found.get(kind)?.values() ?? [])].sort((a, b) => gravity(a) - gravity(b));
    return entries.slice(0, LISTED).map((entry) => ({ kind, entry }));
  });
  const things = listed
    .sort((a, b) => gravity(a.entry) - gravity(b.entry))
    .map(({ kind, entry: { name, row, access, privilege, ...endings } }): Touched => {
      const value = typeof name === 'string' ? name : strings.text(name);
      const field = name === target[row] ? 'target' : name === operation[row] ? 'operation' : undefined;
      return {
        ...endings,
        kind,
        name: clip(value, 400),
        access: ACCESS_ORDER[access],
        privilege: privilege ? strings.text(privilege) : undefined,
        first: eventRef(analysis, row),
        filter: field ? { pivot: { field, value } } : { text: value },
      };
    });
  const counts = Object.fromEntries(
    [...found].map(([name, entries]) => [name, entries.size]),
  ) as TouchedList['counts'];
  return { things, counts };
}
