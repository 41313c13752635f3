import { isField } from '../../model/contract';
import { EXTRA_NAMES } from '../../model/extras';
import { formatCount } from '../../model/text';
import { STAGES, type Stage, type Verdict } from '../../model/words';
import { STACKED } from '../../views/matrix';
import type {
  Action,
  Citation,
  Exhibit,
  MatrixCell,
  Place,
  Remarks,
  ReportFinding,
  Said,
  Signed,
} from '../model';
import {
  type Block,
  type Cell,
  callout,
  heading,
  type Inline,
  type Line,
  list,
  paragraph,
  table,
} from './blocks';

const VERDICT_LABELS: Record<Verdict, string> = {
  violated: '✕ Violated',
  unverifiable: '? Unverifiable',
  verified: '✓ Verified',
};
const STATES = { absent: 'not recorded', withheld: 'withheld', masked: 'not seen' };
const MARKS: Record<string, string> = {
  first: '≠ first divergence',
  violation: '≠ violation',
  lead: '≠ lead',
};
const CITED = 8;

export const verdictTag = (verdict: Verdict): Inline => ({ tag: VERDICT_LABELS[verdict], tone: verdict });
export const place = ({ file, line }: Place): Inline => ({ value: `${file}:${line}` });
export const readableTime = (time: string): string => time.replace('T', ' ').replace('Z', '');
export const signature = ({ author, at }: Signed): string =>
  `${author || 'Unnamed analyst'}, ${readableTime(at).slice(0, 16)} UTC`;

export function actionLine({ operation, target }: Action, most = 160): Line {
  return [{ value: operation, most }, ...(target ? [' → ', { value: target, most }] : [])];
}

export function dispositionOf(remarks: readonly Remarks[]): string {
  return remarks.find(({ disposition }) => disposition)?.disposition?.value ?? 'open';
}

function citations(evidence: readonly Citation[]): Inline[] {
  const more = evidence.length > CITED ? [` and ${formatCount(evidence.length - CITED)} more`] : [];
  return [
    ...evidence
      .slice(0, CITED)
      .flatMap((cited, index) => [`${index ? ', ' : ''}${cited.stage} `, place(cited)]),
    ...more,
  ];
}

export function remarkBlocks(all: readonly Remarks[]): Block[] {
  return all.flatMap(({ about, starred, tags, notes, disposition }): Block[] => {
    const marks = [
      disposition && `Disposition: ${disposition.value.replace('_', ' ')} (${signature(disposition)}).`,
      starred && '★ Starred.',
      tags.length > 0 && `Tags: ${tags.join(', ')}.`,
    ].filter(Boolean);
    return [
      ...(marks.length > 0 ? [paragraph({ aside: `On ${about}: ` }, marks.join(' '))] : []),
      ...notes.map(
        (note): Block => ({
          kind: 'writing',
          text: note.text,
          by: [{ aside: `Note on ${about}. ${signature(note)}` }],
        }),
      ),
    ];
  });
}

function valueLines({ field, state, text, mark, against }: MatrixCell): Line[] {
  if (state !== 'recorded') return [[{ aside: STATES[state] }]];
  const value = field === 'timestamp' ? readableTime(text) : text;
  const tone = mark === 'lead' ? 'lead' : mark && MARKS[mark] ? 'violated' : 'fault';
  return [
    [{ value, against, most: /digest|_id$|_key$/.test(field) && !mark ? 23 : 200 }],
    ...(mark ? [[{ tag: MARKS[mark] ?? `fault ${mark}`, tone } as const]] : []),
  ];
}

function matrix({ matrix: rows, counts, missing, columns }: Exhibit): Block[] {
  const head = (stage: Stage): Cell => {
    const places = columns[stage].map((at) => [place(at)]);
    const absent: Inline = missing.includes(stage)
      ? { tag: '? missing', tone: 'unverifiable' }
      : { aside: 'none' };
    const shown = counts[stage] > STACKED ? `, first ${STACKED}` : '';
    return {
      lines: [
        [counts[stage] > 1 ? `${stage} × ${formatCount(counts[stage])}${shown}` : stage],
        ...(places.length > 0 ? places : [[absent]]),
      ],
      tone: places.length > 0 ? undefined : 'muted',
    };
  };
  const cell = (values: readonly MatrixCell[]): Cell => ({
    lines: values.flatMap(valueLines),
    tone: values.some(({ mark }) => mark === 'first' || mark === 'violation') ? 'violated' : undefined,
  });
  return table(
    'matrix',
    ['field', ...STAGES.map(head)],
    rows.map(({ label, cells }) => [label, ...STAGES.map((stage) => cell(cells[stage]))]),
  );
}

function claims(label: Inline, all: readonly Said[]): Line[] {
  return all.map(({ rule, sentence, evidence }) => [
    label,
    ' ',
    { value: rule },
    ` ${sentence} `,
    ...(evidence.length > 0 ? ['(', ...citations(evidence), ')'] : []),
  ]);
}

function exhibitBlocks(exhibit: Exhibit): Block[] {
  const { graph, unsure, faults, content, restsOnAnalyst } = exhibit;
  return [
    ...(restsOnAnalyst ? [callout('unverifiable', "This rests on the analyst's judgement of a link.")] : []),
    { kind: 'graph', graph },
    ...matrix(exhibit),
    ...list([
      ...claims(
        { tag: 'Cannot tell', tone: 'unverifiable' },
        unsure.filter(({ sentence }) => !/^There is no \w+ receipt\.$/.test(sentence)),
      ),
      ...claims({ tag: 'Telemetry fault', tone: 'fault' }, faults),
    ]),
    ...content.map(
      ({ kind, stage, text, ...at }): Block => ({
        kind: 'code',
        text,
        caption: [{ aside: `Added ${EXTRA_NAMES[kind]}, from the ${stage} at ` }, place(at)],
      }),
    ),
  ];
}

const leadsOf = ({ leads }: Exhibit): Block[] => list(claims({ tag: 'Lead', tone: 'lead' }, leads));

export function findingEntry(finding: ReportFinding, label: string, exhibit: Exhibit): Block {
  const { title, rule, stage, sentence, evidence, remarks, action, id, field, expected, actual } = finding;
  // A part of a protocol, such as a tool's description, has no row in the matrix.
  const compared =
    field && !isField(field) && expected && actual
      ? [[{ value: field }, { value: expected, against: actual }, { value: actual, against: expected }]]
      : [];
  const blocks = [
    heading(3, `${label}. ${title}`),
    paragraph(verdictTag('violated'), ' ', { value: rule }, ` at the ${stage} of `, ...actionLine(action)),
    callout('violated', sentence),
    ...table('compared', ['Field', 'Expected', 'Actual'], compared),
    paragraph({ strong: 'Sources: ' }, ...citations(evidence), { aside: ' · Finding ' }, { value: id }),
    ...remarkBlocks([...remarks, ...exhibit.remarks]),
    ...leadsOf(exhibit),
    ...exhibitBlocks(exhibit),
  ];
  return { kind: 'entry', blocks };
}

export function chainEntry(exhibit: Exhibit, label: string): Block {
  const blocks = [
    heading(3, `${label}. `, ...actionLine(exhibit, 100)),
    paragraph(verdictTag(exhibit.verdict), ` ${exhibit.sentence}`),
    ...leadsOf(exhibit),
    paragraph(
      { strong: 'Sources: ' },
      ...citations(exhibit.events),
      { aside: ' · Chain ' },
      { value: exhibit.chain },
    ),
    ...remarkBlocks(exhibit.remarks),
    ...exhibitBlocks(exhibit),
  ];
  return { kind: 'entry', blocks };
}
