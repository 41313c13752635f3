import type { Analysis } from '../../checks/analysis';
import { BLOCKED } from '../../checks/judge';
import type { Rule } from '../../checks/rule';
import type { FormatInfo, ReadOptions } from '../../ingest/format';
import { allFormats } from '../../ingest/registry';
import { ensure } from '../../model/arrays';
import type { Column } from '../../model/contract';
import type { EventTable } from '../../model/table';
import { counted } from '../../model/text';
import { NONE, type Profile, STAGES, type Stage } from '../../model/words';
import { byStage } from '../chain';
import { type Gap, gaps } from './gaps';

/** How much of what a rule needs a source records. */
export type Supply = 'all' | 'part' | 'none';

/** One file or, where there are many, the files of one format. */
export interface SourceCoverage {
  readonly name: string;
  readonly format: FormatInfo;
  readonly stages: Readonly<Record<Stage, number>>;
  /** By rule id. */
  readonly rules: Readonly<Record<string, Supply>>;
}

export interface Coverage {
  /** The highest profile whose fields at least nine in ten actions have. */
  readonly highestProfile: Exclude<Profile, 'auto'>;
  /** For each profile, how many chains have its fields. */
  readonly supported: Readonly<Record<'p1' | 'p2' | 'p3', number>>;
  readonly chains: number;
  /** The stages that some source covers. */
  readonly stages: readonly Stage[];
  readonly sources: readonly SourceCoverage[];
  readonly gaps: readonly Gap[];
}

const MOST_COLUMNS = 5;
const ENOUGH = 0.9;

function sourceCoverage(
  table: EventTable,
  indexes: readonly number[],
  rules: readonly Rule[],
): Pick<SourceCoverage, 'stages' | 'rules'> {
  const stage = table.column('stage');
  const count = (wanted: Stage, column: Int32Array, most: number): number => {
    const code = STAGES.indexOf(wanted) + 1;
    let found = 0;
    for (const index of indexes) {
      const end = table.sourceStarts[index + 1];
      for (let row = table.sourceStarts[index]; row < end && found < most; row++)
        if (stage[row] === code && column[row]) found++;
    }
    return found;
  };
  const stages = byStage((name) => count(name, stage, Number.POSITIVE_INFINITY));
  const known = new Map<string, boolean>();
  const records = (name: Stage, field: Column): boolean =>
    stages[name] > 0 &&
    table.has(field) &&
    ensure(known, `${name} ${field}`, () => count(name, table.column(field), 1) > 0);
  const supply = ({ needs }: Rule): Supply => {
    const wanted = STAGES.flatMap((name) => {
      const fields = needs[name]?.filter((field) => field !== 'timestamp');
      return fields
        ? (fields.length > 0 ? fields : ['stage' as const]).map((field) => records(name, field))
        : [];
    });
    return wanted.every(Boolean) ? 'all' : wanted.some(Boolean) ? 'part' : 'none';
  };
  return { stages, rules: Object.fromEntries(rules.map((rule) => [rule.id, supply(rule)])) };
}

function supportedProfiles({ merged, chains, linking, judgement }: Analysis): Coverage['supported'] {
  const [trace, stage] = [merged.column('trace_id'), merged.column('stage')];
  const isUntraced = (row: number): boolean => trace[row] === 0;
  const isLoose = (row: number): boolean =>
    stage[row] > 1 && !linking.cause.isFirm(row) && !linking.prompt.isFirm(row);
  const supported = { p1: 0, p2: 0, p3: 0 };
  for (let chain = 0; chain < chains.count; chain++) {
    if (!chains.some(chain, isUntraced)) supported.p1++;
    if (chains.some(chain, isLoose)) continue;
    supported.p2++;
    const decision = chains.decisions.first(chain);
    const isBound =
      judgement.flags[chain] & BLOCKED
        ? decision !== NONE && merged.column('args_digest')[decision]
        : !judgement.isUnsure(chain);
    if (judgement.missing[chain] === 0 && isBound) supported.p3++;
  }
  return supported;
}

/** What the evidence can prove. Ask it of the `auto` analysis, which sees every field. */
export function coverage(analysis: Analysis, options: ReadOptions = {}): Coverage {
  const { recorded, chains, judgement } = analysis;
  const formats = new Map(allFormats(options).map((format) => [format.id, format]));
  const read = recorded.sources
    .map((source, index) => ({ ...source, index }))
    .filter(({ format }) => formats.has(format));
  const groups = new Map<string | number, typeof read>();
  for (const source of read)
    ensure(groups, read.length > MOST_COLUMNS ? source.format : source.index, () => []).push(source);
  const rules = judgement.rules.filter(({ kind }) => kind === 'rule');
  const sources = [...groups.values()].map((group) => {
    const { id, title, foundAt, carries, proves, cannotProve } = formats.get(group[0].format) as FormatInfo;
    return {
      name: group.length === 1 ? group[0].name : `${id} (${counted(group.length, 'file')})`,
      format: { id, title, foundAt, carries, proves, cannotProve },
      ...sourceCoverage(
        recorded,
        group.map(({ index }) => index),
        rules,
      ),
    };
  });
  const supported = supportedProfiles(analysis);
  const highest = (['p3', 'p2', 'p1'] as const).find(
    (name) => chains.count > 0 && supported[name] >= ENOUGH * chains.count,
  );
  return {
    highestProfile: highest ?? 'p0',
    supported,
    chains: chains.count,
    stages: STAGES.filter((stage) => sources.some(({ stages }) => stages[stage] > 0)),
    sources,
    gaps: gaps(analysis),
  };
}
