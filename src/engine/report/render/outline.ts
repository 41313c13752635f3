import { FAULT_INFO } from '../../checks/fault-info';
import { EXTRA_NAMES, EXTRAS, type Extra } from '../../model/extras';
import { counted, formatCount, inWords } from '../../model/text';
import { formatDuration } from '../../model/time';
import { STAGES } from '../../model/words';
import { PROFILE_INFO } from '../../profiles/info';
import type { Ending } from '../../views/list';
import type { Exhibit, Report, ReportRule } from '../model';
import {
  type Block,
  callout,
  heading,
  type Inline,
  type Line,
  list,
  paragraph,
  section,
  table,
} from './blocks';
import {
  actionLine,
  chainEntry,
  dispositionOf,
  findingEntry,
  place,
  readableTime,
  remarkBlocks,
  signature,
  verdictTag,
} from './entries';

const ENDINGS: Record<Ending, Inline> = {
  ran: 'ran',
  failed: 'failed',
  refused: { strong: 'refused' },
  unknown: { aside: 'unknown' },
};

function overview(report: Report, picked: readonly Exhibit[]): Block[] {
  const { counts, findings, omissions, summary, files, rules } = report;
  const { events, chains, violated, unverifiable, verified, withLeads, unclaimedEffects, rejected } = counts;
  const unread = files.filter(({ error }) => error).length;
  const titleOf = (rule: string): string => rules.find(({ id }) => id === rule)?.title ?? rule;
  const rows = findings.map(({ title, action, remarks }, index) => [
    String(index + 1),
    title,
    { lines: [actionLine(action, 80)] },
    dispositionOf(remarks).replace('_', ' '),
  ]);
  return [
    ...(summary ? [{ kind: 'writing', text: summary } as const] : []),
    paragraph(
      `${counted(events, 'event')} were rebuilt into ${counted(chains, 'action')}: `.replace(
        /^1 event were/,
        '1 event was',
      ),
      { tag: `✕ ${formatCount(violated)} violated`, tone: violated ? 'violated' : 'muted' },
      ' ',
      { tag: `? ${formatCount(unverifiable)} unverifiable`, tone: unverifiable ? 'unverifiable' : 'muted' },
      ' ',
      { tag: `✓ ${formatCount(verified)} verified`, tone: verified ? 'verified' : 'muted' },
    ),
    ...list(
      [
        unverifiable > 0 &&
          'An unverifiable action lacks evidence. That is neither a pass nor an accusation.',
        withLeads > 0 &&
          `There is a lead on ${counted(withLeads, 'action')}. A lead points at a pattern, and proves nothing.`,
        unclaimedEffects > 0 &&
          `No call claims ${counted(unclaimedEffects, 'effect')}. Such an effect is part of no action, and has no verdict.`,
        unread > 0 && `${counted(unread, 'file')} could not be read in full; see Evidence.`,
        rejected > 0 && `${counted(rejected, 'record')} could not be read; see Evidence.`,
        chains === 0 && 'No action was found, so nothing was checked.',
      ].flatMap((sentence) => (sentence ? [[sentence]] : [])),
    ),
    ...(omissions.length > 0 ? [callout('unverifiable', omissions.join(' '))] : []),
    ...table('index', ['Finding', 'What went wrong', 'Action', 'Disposition'], rows),
    ...table(
      'index',
      ['Chain', 'Leads', 'Action', 'Verdict'],
      picked.map((exhibit, index) => [
        `C${index + 1}`,
        { lines: [...new Set(exhibit.leads.map(({ rule }) => rule))].map((rule) => [titleOf(rule)]) },
        { lines: [actionLine(exhibit, 80)] },
        verdictTag(exhibit.verdict),
      ]),
    ),
  ];
}

function timeline({ timeline, counts }: Report, labels: ReadonlyMap<string, string>): Block[] {
  const { lanes, actions, untimed } = timeline;
  const notes = [
    lanes.length > 0 && 'Times are as recorded, in UTC, with no clock offset applied.',
    untimed > 0 && `${counted(untimed, 'record has', 'records have')} no time.`,
    actions.some(({ time }) => !time) && 'Actions with no time come last, in the order of their files.',
    actions.length > 0 && "How a call ended is the call's own account.",
    actions.length < counts.chains &&
      `The table lists ${formatCount(actions.length)} of ${counted(counts.chains, 'action')}.`,
  ].filter(Boolean);
  const rows = actions.map((action) => [
    action.time ? readableTime(action.time).slice(0, 23) : { aside: 'no time' },
    {
      lines: [
        actionLine(action, 120),
        ...(action.principal ? [[{ aside: 'for ' }, { value: action.principal }]] : []),
      ],
    },
    ENDINGS[action.ending],
    verdictTag(action.verdict),
    ...(labels.size > 0 ? [labels.get(action.chain)] : []),
    place(action.source),
  ]);
  return [
    ...(lanes.length > 0 ? [{ kind: 'timeline', timeline, labels } as const] : []),
    ...(notes.length > 0 ? [paragraph({ aside: notes.join(' ') })] : []),
    ...table(
      'actions',
      ['Time (UTC)', 'Action', 'Ended', 'Verdict', ...(labels.size > 0 ? ['See'] : []), 'Source'],
      rows,
    ),
  ];
}

function coverage({ coverage, profile, rules }: Report): Block[] {
  const { sources, gaps, faults, skews, highestProfile } = coverage;
  const [highest, used] = [PROFILE_INFO[highestProfile], PROFILE_INFO[profile]];
  const limits = new Map(sources.map(({ format, cannotProve }) => [format, cannotProve]));
  const hasSpoken = ({ violated, leads }: ReportRule): boolean => violated + leads > 0;
  return [
    paragraph(
      `The evidence supports profile ${highest.label} (${highest.name}). These are the events that each source gave:`,
    ),
    ...table(
      'coverage',
      ['Source', 'Format', ...STAGES],
      sources.map(({ name, format, stages }) => [
        { value: name },
        format,
        ...STAGES.map((stage) => (stages[stage] > 0 ? formatCount(stages[stage]) : { aside: 'none' })),
      ]),
    ),
    heading(3, 'What the evidence cannot show'),
    ...list([
      ...gaps.map(({ sentence, collect }): Line => [{ strong: sentence }, ` Collect: ${collect.join(' ')}`]),
      ...faults.map(
        ({ fault, chains }): Line => [
          `${fault}, ${FAULT_INFO[fault].title.toLowerCase()}: ${counted(chains, 'chain')}, consistent with ${FAULT_INFO[fault].consistentWith}.`,
        ],
      ),
      ...skews.map(
        ({ component, against, leastOffsetMs }): Line => [
          ...[
            'The clock of ',
            { value: component },
            ` is at least ${formatDuration(leastOffsetMs)} behind that of `,
          ],
          ...[{ value: against }, '.'],
        ],
      ),
      ...[...limits].map(([format, limit]): Line => [`${format} cannot prove: ${limit}`]),
      [`The profile ${used.label} cannot see: ${used.cannotSee}`],
      ...rules.flatMap((rule): Line[] =>
        rule.limits && hasSpoken(rule) ? [[{ value: rule.id }, `: ${rule.limits}`]] : [],
      ),
    ]),
  ];
}

function assumptions({ judgements, offsets, otherRemarks, profile }: Report): Block[] {
  return [
    ...list([
      ...judgements.map(
        ({ action, parent, child, ...signed }): Line => [
          { strong: `${action === 'confirm' ? 'Confirmed' : 'Rejected'}: ` },
          ...[
            `the link from the ${parent.stage} at `,
            place(parent),
            ` to the ${child.stage} at `,
            place(child),
          ],
          ` (${signature(signed)}).${profile === 'auto' ? '' : ' This profile does not apply it.'}`,
        ],
      ),
      ...offsets.map(
        ({ component, ms }): Line => [
          { strong: 'Clock offset: ' },
          `${formatDuration(Math.abs(ms))} (${formatCount(Math.abs(ms))} ms) is ${ms < 0 ? 'taken from' : 'added to'} the times of `,
          ...[{ value: component }, ' before they are compared.'],
        ],
      ),
    ]),
    ...remarkBlocks(otherRemarks),
  ];
}

function evidence({ files }: Report): Block[] {
  const rows = files.map(({ name, sha256, format, bytes, records, used, ignored, rejected, events }) => [
    { lines: [[{ value: name }, { aside: ` ${format}, ${counted(bytes, 'byte')}` }], [{ value: sha256 }]] },
    ...[records, used, ignored, rejected, events].map(formatCount),
  ]);
  return [
    ...table('files', ['File and SHA-256', 'Records', 'Used', 'Ignored', 'Rejected', 'Events'], rows),
    ...list(
      files.flatMap(({ name: file, error, problems, rejected, notices }): Line[] => [
        ...(error ? [[{ value: file }, ` was not read in full: ${error}`]] : []),
        ...problems.map(({ line, cause }) => [place({ file, line }), ` was rejected: ${cause}`]),
        ...(rejected > problems.length
          ? [[{ value: file }, `: ${counted(rejected - problems.length, 'more record')} rejected`]]
          : []),
        ...notices.map(({ line, sentence }) => [
          line ? place({ file, line }) : { value: file },
          ` ${sentence}`,
        ]),
      ]),
    ),
  ];
}

function method({ version, profile, rules, disclosure, command }: Report, output: string): Block[] {
  const { label, name, linksBy } = PROFILE_INFO[profile];
  const named = (extras: readonly Extra[]): string => inWords(extras.map((extra) => EXTRA_NAMES[extra]));
  const { included, pseudonyms } = disclosure;
  const excluded = EXTRAS.filter((extra) => !included.includes(extra));
  const tallies = ({ violated, cannotTell, holds, leads }: ReportRule): number[] => [
    violated,
    cannotTell,
    holds,
    leads,
  ];
  const idle = rules.filter((rule) => !tallies(rule).some(Boolean)).map(({ id }) => id);
  const rows = rules
    .filter(({ id }) => !idle.includes(id))
    .map((rule) => [
      { value: rule.id },
      `${rule.kind === 'rule' ? 'Violated' : 'Raised'} when ${rule.when}.`,
      ...tallies(rule).map(formatCount),
    ]);
  return [
    paragraph(`Tracebind ${version}, profile ${label} (${name}). How it links events: ${linksBy}`),
    ...table('rules', ['Rule', 'Meaning', 'Violated', 'Cannot tell', 'Holds', 'Leads'], rows),
    ...(idle.length > 0
      ? [paragraph({ aside: `Also run, with nothing to say of this evidence: ${idle.join(', ')}.` })]
      : []),
    heading(3, 'What this report leaves out'),
    ...list(
      [
        included.length > 0 &&
          `The analyst added ${named(included)}.${included.includes('records') ? ' A raw record holds every field.' : ''}`,
        excluded.length > 0 &&
          `Not added: ${named(excluded)}. Where a sentence quotes them, it reads [left out #n].`,
        'Credentials that Tracebind recognises read [secret #n]. Within this report, one number stands for one value.',
        pseudonyms &&
          'Principals, targets, components, ids, digests and file names are replaced by keyed pseudonyms. Equal values have equal pseudonyms.',
      ].flatMap((sentence) => (sentence ? [[sentence]] : [])),
    ),
    heading(3, 'To reproduce it'),
    { kind: 'code', text: `${command.line} -o ${output}` },
    ...list(command.needs.map((need) => [need])),
  ];
}

/** The whole document. `output` is the file that its command names. */
export function outline(report: Report, output: string): Block[] {
  const { title, findings, picked, version, profile, files } = report;
  const exhibits = new Map(report.chains.map((exhibit) => [exhibit.chain, exhibit]));
  const exhibit = (chain: string): Exhibit => exhibits.get(chain) as Exhibit;
  const labels = new Map([
    ...picked.map((chain, index) => [chain, `C${index + 1}`] as const),
    ...findings.map(({ action }, index) => [action.chain, String(index + 1)] as const).reverse(),
  ]);
  return [
    heading(1, title),
    paragraph({
      aside: `Tracebind ${version} · profile ${PROFILE_INFO[profile].label} · ${counted(files.length, 'file')}`,
    }),
    ...section('Summary', overview(report, picked.map(exhibit))),
    ...section(
      'Findings',
      findings.map((finding, index) =>
        findingEntry(finding, String(index + 1), exhibit(finding.action.chain)),
      ),
    ),
    ...section(
      'Chains of interest',
      picked.map((chain, index) => chainEntry(exhibit(chain), `C${index + 1}`)),
    ),
    ...section('Timeline', timeline(report, labels)),
    ...section('Coverage', coverage(report)),
    ...section("The analyst's judgements and other notes", assumptions(report)),
    ...section('Evidence', evidence(report)),
    ...section('Method', method(report, output)),
  ];
}
