import { FAULT_INFO } from '../engine/checks/fault-info';
import { clip, counted, formatCount, visible } from '../engine/model/text';
import { FAULTS } from '../engine/model/words';
import type { Drill } from './drill';
import { FATES, losses, otherLosses, SPARE_FIELD_CAVEAT } from './drill-words';
import { NOTHING_TO_CHANGE } from './faults';
import { textTable } from './text-table';

/** A table whose last column is prose, and so is not aligned to the right. */
function withNotes(rows: readonly (readonly string[])[]): string[] {
  return textTable(rows.map((row) => row.slice(0, -1))).map((line, index) =>
    `${line}  ${rows[index].at(-1)}`.trimEnd(),
  );
}

function findingLines({ findings, findingCount }: Drill): string[] {
  const lines = findings.flatMap(({ title, rule, source, fates }) => {
    const lost = FAULTS.filter((fault) => fates[fault] !== 'survives').map(
      (fault) => `${fates[fault]} under ${fault}`,
    );
    return `  ${clip(title, 100)} (${source.file}:${source.line}), ${rule}: ${lost.join(', ') || 'survives every fault'}`;
  });
  const more =
    findingCount > findings.length ? [`  … and ${formatCount(findingCount - findings.length)} more`] : [];
  return lines.length > 0 ? ['FINDINGS', ...lines, ...more, ''] : [];
}

export function drillText(drill: Drill): string {
  const faults = drill.faults.map((trial) => [
    `${trial.fault} ${FAULT_INFO[trial.fault].title.toLowerCase()}`,
    ...FATES.map((fate) => formatCount(trial[fate])),
    trial.touched === 0 ? `not tried: ${NOTHING_TO_CHANGE[trial.fault]}` : otherLosses(trial).join('; '),
  ]);
  const fields = drill.fields.map((trial) => [
    trial.field,
    formatCount(trial.bytes),
    losses(trial).join('; ') || 'nothing',
  ]);
  const lines = [
    `A drill on copies of ${counted(drill.chains, 'chain')} with ${counted(drill.findingCount, 'finding')}. No file is changed.`,
    '',
    'EACH FAULT',
    ...withNotes([['findings that', 'survive', 'become unverifiable', 'vanish', 'other losses'], ...faults]),
    '',
    ...findingLines(drill),
    'EACH FIELD',
    ...withNotes([['', 'bytes', 'lost without it'], ...fields]),
    `  ${SPARE_FIELD_CAVEAT}`,
    '',
    ...drill.conclusions,
  ];
  return lines.map((line) => `${visible(line)}\n`).join('');
}
