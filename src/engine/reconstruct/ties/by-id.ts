import type { Basis } from '../../model/bases';
import type { Column } from '../../model/contract';
import { type Calls, MOST_WEIGHED, UNIQUE_BYTES } from './calls';
import { addCall, mentions } from './mentions';

/** The calls that an effect's id points to. */
type Finder = (effect: number) => readonly number[] | undefined;
/** Builds its index only if some effect has that kind of id. */
type Rank = (calls: Calls, effects: readonly number[]) => Finder | undefined;

function isUnique({ table }: Calls, code: number): boolean {
  return table.strings.starts[code + 1] - table.strings.starts[code] >= UNIQUE_BYTES;
}

/** A list too long to weigh stays as it is, and so stays undecided. */
function keep(
  tools: readonly number[] | undefined,
  test: (tool: number) => boolean,
): readonly number[] | undefined {
  const kept = tools && tools.length <= MOST_WEIGHED ? tools.filter(test) : tools;
  return kept?.length ? kept : undefined;
}

/** By dictionary code, whether some effect has it in a column. */
function wantedIn({ table }: Calls, effects: readonly number[], column: Column): Uint8Array | undefined {
  if (!table.has(column)) return undefined;
  const codes = table.column(column);
  let wanted: Uint8Array | undefined;
  for (const effect of effects) {
    if (!codes[effect]) continue;
    wanted ??= new Uint8Array(table.strings.size);
    wanted[codes[effect]] = 1;
  }
  return wanted;
}

/** The calls that have a wanted value in a column, on any of their witnesses. */
function holders(calls: Calls, column: Column, wanted: Uint8Array): Map<number, number[]> {
  const codes = calls.table.column(column);
  const index = new Map<number, number[]>();
  for (const tool of calls.rows) {
    for (const row of calls.records(tool)) if (wanted[codes[row]]) addCall(index, codes[row], tool);
  }
  return index;
}

function codeIfWanted({ table }: Calls, wanted: Uint8Array): (id: string) => number | undefined {
  return (id) => {
    const code = table.strings.find(id);
    return wanted[code] ? code : undefined;
  };
}

const byTraceparent: Rank = (calls, effects) => {
  const { table } = calls;
  const wanted = table.has('spans') ? wantedIn(calls, effects, 'parent_id') : undefined;
  if (!wanted) return undefined;
  const [trace, parent] = [table.column('trace_id'), table.column('parent_id')];
  const index = new Map<number, number[]>();
  for (const tool of calls.rows) {
    for (const row of calls.records(tool)) {
      for (const span of table.list('spans', row)) {
        const code = table.strings.find(span);
        if (wanted[code]) addCall(index, code, tool);
      }
    }
  }
  const isInTrace = (tool: number, effect: number): boolean =>
    !trace[effect] || !trace[tool] || calls.records(tool).some((row) => trace[row] === trace[effect]);
  return (effect) => keep(index.get(parent[effect]), (tool) => isInTrace(tool, effect));
};

const byCallId: Rank = (calls, effects) => {
  const wanted = wantedIn(calls, effects, 'call_id');
  if (!wanted) return undefined;
  const index = holders(calls, 'call_id', wanted);
  const [id, session] = [calls.table.column('call_id'), calls.table.column('session_id')];
  return (effect) =>
    keep(index.get(id[effect]), (tool) => {
      if (isUnique(calls, id[effect])) return true;
      return session[effect] && session[tool]
        ? session[effect] === session[tool]
        : calls.isDuring(tool, effect);
    });
};

/** An id that a call has in the same field, or shows in its text. */
function byField(column: Column, ...places: ('arguments' | 'output')[]): Rank {
  return (calls, effects) => {
    const wanted = wantedIn(calls, effects, column);
    if (!wanted) return undefined;
    const ids = calls.table.column(column);
    const stated = holders(calls, column, wanted);
    const shown = places.map((place) => mentions(calls, place, codeIfWanted(calls, wanted)));
    if (stated.size === 0 && shown.every(({ size }) => size === 0)) return undefined;
    return (effect) => {
      const id = ids[effect];
      if (!id) return undefined;
      const isSure = (tool: number): boolean => isUnique(calls, id) || calls.isDuring(tool, effect);
      const own = keep(stated.get(id), isSure);
      if (own) return own;
      const [first, second] = shown.map((index) =>
        keep(index.get(id), (tool) => isSure(tool) && calls.canCause(tool, effect)),
      );
      if (!first || !second || Math.max(first.length, second.length) > MOST_WEIGHED) return first ?? second;
      // One call may make up an id that the next sends, or get one back that the next quotes.
      const both = [...new Set([...first, ...second])];
      return keep(both, (tool) => calls.wasRunning(tool, effect)) ?? both;
    };
  };
}

/** A trace is a whole turn, with the model's own requests in it, so it ties only while its one call runs. */
const byTrace: Rank = (calls, effects) => {
  const wanted = wantedIn(calls, effects, 'trace_id');
  if (!wanted) return undefined;
  const index = holders(calls, 'trace_id', wanted);
  const trace = calls.table.column('trace_id');
  return (effect) => {
    const tools = index.get(trace[effect]);
    if (tools?.length !== 1) return tools;
    const [tool] = tools;
    return calls.isBefore(tool, effect) || calls.isAfter(tool, effect) || calls.isBlocked(tool)
      ? undefined
      : tools;
  };
};

/** The kinds of shared id, strongest first. `byObject` is given, since its index is needed again after likeness. */
export function idRanks(
  calls: Calls,
  effects: readonly number[],
  byObject: Rank,
): [Basis, () => Finder | undefined][] {
  const ranks: [Basis, Rank][] = [
    ['traceparent', byTraceparent],
    ['call', byCallId],
    ['request', byField('request_id', 'output', 'arguments')],
    ['object', byObject],
    ['idempotency', byField('idempotency_key', 'arguments')],
    ['trace', byTrace],
  ];
  return ranks.map(([basis, rank]) => [basis, (): Finder | undefined => rank(calls, effects)]);
}
