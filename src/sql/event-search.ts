import type { Analysis } from '../engine/checks/analysis';
import { clip } from '../engine/model/text';
import { NONE, type Verdict } from '../engine/model/words';
import { type EventRef, eventRef } from '../engine/views/claims';
import type { Database } from './database';
import { hitCondition } from './event-hits';
import { literal } from './literal';
import type { Loaded } from './mirror';
import { chainOfRow, sequenceOf } from './projection';
import { STORE } from './table';
import { IS_EVENT } from './tables/records';

const FIELD_FACETS = ['stage', 'component', 'operation', 'principal', 'status', 'file'] as const;
export type Facet = 'chain' | (typeof FIELD_FACETS)[number];

const LISTED_VALUES = 12;
const SHOWN_CHARS = 300;
const [CLAIMED, UNCLAIMED] = ['in a chain', 'unclaimed'];

/** Every part that is set must hold. */
export interface EventFilter {
  readonly text: string;
  /** Epoch milliseconds, inclusive. */
  readonly range?: readonly [number, number];
  readonly chosen: Partial<Record<Facet, string>>;
}

export interface FacetCounts {
  readonly facet: Facet;
  /** The most frequent first. */
  readonly values: readonly { readonly value: string; readonly count: number }[];
  /** How many values are not listed. */
  readonly more: number;
}

export interface EventCounts {
  readonly total: number;
  readonly facets: readonly FacetCounts[];
}

export interface EventRow extends EventRef {
  readonly timestamp?: string;
  readonly component?: string;
  readonly principal?: string;
  readonly operation?: string;
  /** Its target or, failing that, its text. */
  readonly subject?: string;
  /** Of its chain. Absent if no chain holds it. */
  readonly verdict?: Verdict;
}

const conditions = new WeakMap<Loaded, { key: string; sql: string }>();

/** Remembered, since the counts and every page ask for the same one. */
function matching(loaded: Loaded, filter: EventFilter): string {
  const { analysis, records } = loaded;
  const key = JSON.stringify(filter);
  const known = conditions.get(loaded);
  if (known?.key === key) return known.sql;
  const { chosen } = filter;
  const parts = [
    IS_EVENT,
    hitCondition(analysis, filter.text.trim(), filter.range),
    ...(chosen.chain ? [`chain_id IS ${chosen.chain === CLAIMED ? 'NOT NULL' : 'NULL'}`] : []),
    ...FIELD_FACETS.flatMap((name) =>
      chosen[name] === undefined ? [] : records.equals(name, literal(chosen[name])),
    ),
  ];
  const sql = `FROM ${STORE}.records WHERE ${parts.join(' AND ')}`;
  conditions.set(loaded, { key, sql });
  return sql;
}

/** One scan groups by all facets together. Each facet is then summed from those few groups. */
export async function countEvents(
  database: Database,
  loaded: Loaded,
  filter: EventFilter,
): Promise<EventCounts> {
  const { records } = loaded;
  const fields = FIELD_FACETS.filter((name) => records.isStored(name));
  const values: [Facet, string][] = fields.map((name) => [name, records.expression(name)]);
  values.splice(1, 0, ['chain', `if(unclaimed, '${UNCLAIMED}', '${CLAIMED}')`]);
  const tops = values.map(
    ([
      facet,
      value,
    ]) => `(SELECT '${facet}', ${value} AS value, sum(n)::INTEGER AS total, (count(*) OVER ())::INTEGER
      FROM groups WHERE value IS NOT NULL GROUP BY value ORDER BY total DESC, value LIMIT ${LISTED_VALUES})`,
  );
  const rows = (await database.run(
    `WITH groups AS MATERIALIZED (
      SELECT ${fields.map((name) => `"${name}"`).join(', ')}, chain_id IS NULL AS unclaimed, count(*) AS n
      ${matching(loaded, filter)} GROUP BY ALL
    ) ${tops.join(' UNION ALL ')}`,
  )) as [Facet, string, number, number][];
  const facets = values.flatMap(([facet]) => {
    const listed = rows.filter(([name]) => name === facet);
    const values = listed.map(([, value, count]) => ({ value, count }));
    return listed.length > 0 ? { facet, values, more: listed[0][3] - listed.length } : [];
  });
  const total = rows.reduce((sum, [facet, , count]) => (facet === 'chain' ? sum + count : sum), 0);
  return { total, facets };
}

function eventRow(analysis: Analysis, row: number): EventRow {
  const { merged } = analysis;
  const short = (text: string | undefined): string | undefined => text && clip(text, SHOWN_CHARS);
  const chain = chainOfRow(analysis, row);
  return {
    ...eventRef(analysis, row),
    timestamp: merged.timestamp(row),
    component: short(merged.text('component', row)),
    principal: short(merged.text('principal', row)),
    operation: short(merged.text('operation', row)),
    subject: short(merged.text('target', row) ?? merged.text('text', row)),
    verdict: chain === NONE ? undefined : analysis.verdict(chain),
  };
}

/** The table is stored in time order, which DuckDB keeps, so a page needs no sort. */
export async function pageEvents(
  database: Database,
  loaded: Loaded,
  filter: EventFilter,
  start: number,
  count: number,
): Promise<EventRow[]> {
  const { analysis } = loaded;
  const { rows } = sequenceOf(analysis.merged);
  const page = await database.run(`SELECT seq ${matching(loaded, filter)} LIMIT ${count} OFFSET ${start}`);
  return page.map(([seq]) => eventRow(analysis, rows[seq as number]));
}
