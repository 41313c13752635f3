import type { Analysis } from '../engine/checks/analysis';
import { clip } from '../engine/model/text';
import { NONE, type Verdict } from '../engine/model/words';
import { type EventRef, eventRef } from '../engine/views/claims';
import type { Database } from './database';
import { findHits } from './event-hits';
import { literal } from './literal';
import type { Loaded } from './mirror';
import { chainOfRow } from './projection';
import { STORE } from './table';
import { facetGroups, facetGroupsTable } from './tables/facet-groups';

const FACETS = ['stage', 'chain', 'component', 'operation', 'principal', 'status', 'file'] as const;
export type Facet = (typeof FACETS)[number];

const LISTED_VALUES = 12;
const SHOWN_CHARS = 300;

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

/** The last text and range that were looked for. The counts and every page ask for the same. */
const searches = new WeakMap<Loaded, { key: string; hits: Int32Array }>();

/** Finds the events with the filter's text and time, and gives DuckDB their groups. */
async function search(database: Database, loaded: Loaded, { text, range }: EventFilter): Promise<Int32Array> {
  const key = JSON.stringify([text.trim(), range]);
  const last = searches.get(loaded);
  if (last?.key === key) return last.hits;
  searches.delete(loaded);
  const hits = findHits(loaded.analysis, text.trim(), range);
  const groups = facetGroupsTable(loaded.analysis, hits);
  await database.run(groups.storage());
  for (const { ipc } of groups.ipc()) await database.insert(groups.name, ipc);
  searches.set(loaded, { key, hits });
  return hits;
}

function chosenGroups({ chosen }: EventFilter): string {
  const conditions = FACETS.flatMap((facet) =>
    chosen[facet] === undefined ? [] : `${facet} = ${literal(chosen[facet])}`,
  );
  return `FROM ${STORE}.facet_groups WHERE ${['true', ...conditions].join(' AND ')}`;
}

export async function countEvents(
  database: Database,
  loaded: Loaded,
  filter: EventFilter,
): Promise<EventCounts> {
  await search(database, loaded, filter);
  const rows = (await database.run(
    `SELECT facet, value, sum(n)::INTEGER AS total, (count(*) OVER (PARTITION BY facet))::INTEGER
    FROM (${chosenGroups(filter)}) UNPIVOT (value FOR facet IN (${FACETS}))
    GROUP BY facet, value
    QUALIFY row_number() OVER (PARTITION BY facet ORDER BY total DESC, value) <= ${LISTED_VALUES}
    ORDER BY total DESC, value`,
  )) as [Facet, string, number, number][];
  const facets = FACETS.flatMap((facet) => {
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

/** In time order. */
export async function pageEvents(
  database: Database,
  loaded: Loaded,
  filter: EventFilter,
  start: number,
  count: number,
): Promise<EventRow[]> {
  const { analysis } = loaded;
  const hits = await search(database, loaded, filter);
  const { groupOf, firsts } = facetGroups(analysis);
  const isChosen = new Uint8Array(firsts.length);
  for (const [group] of await database.run(`SELECT id ${chosenGroups(filter)}`))
    isChosen[group as number] = 1;
  const page: EventRow[] = [];
  for (let index = 0, passed = 0; index < hits.length && page.length < count; index++) {
    const group = groupOf[hits[index]];
    if (group !== NONE && isChosen[group] && passed++ >= start) page.push(eventRow(analysis, hits[index]));
  }
  return page;
}
