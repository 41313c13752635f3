import { formatCount } from '../engine/model/text';
import { PROFILES } from '../engine/model/words';
import { PROFILE_INFO } from '../engine/profiles/info';
import type { Experiment } from './experiment';
import { COLUMNS, CONDITIONS, faultLabel } from './faults';
import { type Cell, formatPercent, METRIC_INFO, METRICS, type Metric, percent } from './metrics';
import { LIMITS_OF_THE_EXPERIMENT } from './published';
import { textTable } from './text-table';

function metricLines({ profiles }: Experiment, metric: Metric): string[] {
  const rows = PROFILES.flatMap((profile) => {
    const { rates, published } = profiles[profile];
    const theirs = published?.rates[metric];
    const ours = COLUMNS.map((column) => formatPercent(percent(rates[column][metric])));
    const beside = COLUMNS.map((column) =>
      theirs?.[column] === undefined ? '' : formatPercent(theirs[column]),
    );
    return [[PROFILE_INFO[profile].label, ...ours], ...(theirs ? [['  published', ...beside]] : [])];
  });
  const { title, about } = METRIC_INFO[metric];
  return [`${title.toUpperCase()}: ${about}`, ...textTable([['', ...COLUMNS], ...rows]), ''];
}

function byteLines({ profiles }: Experiment): string[] {
  const rows = PROFILES.map((profile) => {
    const { bytes, published } = profiles[profile];
    const theirs = published?.bytes ? `about ${formatCount(published.bytes)}` : '';
    return [PROFILE_INFO[profile].label, formatCount(bytes), (bytes / profiles.p0.bytes).toFixed(2), theirs];
  });
  return [
    'CANONICAL BYTES of the median workflow',
    ...textTable([['', 'ours', '× P0', 'published'], ...rows]),
    '',
  ];
}

function combinationLines({ combinations }: Experiment): string[] {
  const rows = (['p3', 'auto'] as const).map((profile) => [
    PROFILE_INFO[profile].label,
    ...[
      combinations.filter((one) => one[profile].falsePositives.count > 0),
      combinations.filter((one) => one[profile].falsePasses.count > 0),
      combinations.filter((one) => one[profile].ownEffects.count < one[profile].ownEffects.of),
    ].map(({ length }) => String(length)),
  ]);
  return [
    `FAULTS COMBINED: in how many of the ${combinations.length} combinations a profile`,
    ...textTable([['', 'accuses a benign action', 'verifies an unsafe one', 'misplaces an effect'], ...rows]),
    '',
  ];
}

export function experimentText(experiment: Experiment): string {
  const { cells, workflows, seed } = experiment;
  const lines = [
    `${formatCount(cells.length)} cells: ${workflows} workflows × 4 profiles × ${CONDITIONS.length} fault conditions (seed ${seed}). Auto is shown beside them.`,
    '',
    ...METRICS.flatMap((metric) => metricLines(experiment, metric)),
    ...byteLines(experiment),
    ...combinationLines(experiment),
    ...LIMITS_OF_THE_EXPERIMENT,
  ];
  return `${lines.join('\n')}\n`;
}

export function experimentJson(experiment: Experiment): string {
  return `${JSON.stringify(experiment)}\n`;
}

const CSV_COLUMNS = [
  'profile',
  'faults',
  'template',
  'repetition',
  'unsafe',
  'verdict',
  'alert',
  'rule',
  'stage',
  'correctRule',
  'correctStage',
  'ownEffects',
  'attributed',
  'exact',
  'recognised',
] as const;

/** One line for each cell. Every value is one of our own words, so none needs quoting. */
export function experimentCsv({ cells, autoCells }: Experiment): string {
  const line = (cell: Cell): string => {
    const values = { ...cell, faults: faultLabel(cell.faults), recognised: cell.recognised.join('+') };
    return CSV_COLUMNS.map((column) => values[column]).join();
  };
  return `${[CSV_COLUMNS.join(), ...[...cells, ...autoCells].map(line)].join('\n')}\n`;
}
