import type { Analysis } from '../engine/checks/analysis';
import { FAULT_INFO } from '../engine/checks/fault-info';
import { HAS_LEAD } from '../engine/checks/judge';
import { clip, counted, formatCount, visible } from '../engine/model/text';
import { formatDuration } from '../engine/model/time';
import { FAULTS } from '../engine/model/words';
import { type Censor, credentialCensor } from '../engine/report/redact/censor';
import { gaps } from '../engine/views/answers/gaps';
import { chainClaims, type Statement } from '../engine/views/claims';
import { gate, statusLine } from '../engine/views/status';
import { type Summary, summarise } from '../engine/views/summary';
import { problemLines } from './open-case';

const LISTED_VIOLATIONS = 50;
const LISTED_LEADS = 10;

function statementLines({ rule, sentence, events }: Statement, stage?: string): string[] {
  const places = [...new Set(events.slice(0, 4).map(({ file, line }) => `${file}:${line}`))];
  return [`  ${rule}${stage ? ` at ${stage}` : ''}: ${sentence}`, `    ${places.join(', ')}`];
}

function section(title: string, lines: readonly string[]): string[] {
  return lines.length > 0 ? [title, ...lines, ''] : [];
}

/** Lists the first chains that pass a test, and says how many more there are. */
function listed(
  analysis: Analysis,
  censor: Censor,
  total: number,
  most: number,
  test: (chain: number) => unknown,
  lines: (chain: number) => string[],
): string[] {
  if (total === 0) return [];
  const passing: number[] = [];
  for (let chain = 0; chain < analysis.chains.count; chain++) if (test(chain)) passing.push(chain);
  const chains = analysis.inOrder(passing).slice(0, most);
  const more = total > most ? [`… and ${formatCount(total - most)} more; --format json lists them all`] : [];
  const entry = (chain: number): string[] => {
    // The claims come first, since they may show that a word of the title is a secret.
    const claims = lines(chain);
    return [clip(censor.title(chain), 160), ...claims];
  };
  return [...chains.flatMap(entry), ...more];
}

/** Said once for the case, not once for each call. */
function missingEvidence(analysis: Analysis, { rules }: Summary): string[] {
  const unsure = rules
    .filter(({ answers }) => answers.cannot_tell > 0)
    .map(({ id, answers }) => `${id} (${formatCount(answers.cannot_tell)})`);
  return [
    ...gaps(analysis).flatMap(({ sentence, collect }) => [
      `  ${sentence}`,
      ...collect.map((advice) => `    Collect: ${advice}`),
    ]),
    ...(unsure.length > 0 ? [`  Rules that cannot tell: ${unsure.join(', ')}`] : []),
  ];
}

function faults({ faults, skews }: Summary): string[] {
  return [
    ...FAULTS.filter((fault) => faults[fault] > 0).map((fault) => {
      const { title, consistentWith } = FAULT_INFO[fault];
      return `  ${fault} ${title.toLowerCase()}: ${counted(faults[fault], 'chain')}, consistent with ${consistentWith}`;
    }),
    ...skews
      .slice(0, LISTED_LEADS)
      .map(
        ({ component, against, leastOffsetMs }) =>
          `  the clock of ${component} is at least ${formatDuration(leastOffsetMs)} behind that of ${against}`,
      ),
  ];
}

export function checkText(analysis: Analysis): string[] {
  const summary = summarise(analysis);
  const { violatedAt, flags } = analysis.judgement;
  const censor = credentialCensor(analysis);
  const masked = (lines: readonly string[]): string[] => lines.map((line) => censor.text(line));
  const { code, reasons } = gate(summary);
  const sources = summary.sources.flatMap(({ name, format, records, used, rejected, events, notices }) => [
    `  ${name}: ${format}, ${counted(records, 'record')} (${formatCount(used)} used, ${formatCount(records - used - rejected)} ignored, ${formatCount(rejected)} rejected), ${counted(events, 'event')}`,
    ...notices
      .slice(0, LISTED_LEADS)
      .map(({ sentence, at }) => `    ${at ? `line ${at.line}: ` : ''}${sentence}`),
  ]);
  const violations = listed(
    analysis,
    censor,
    summary.violated,
    LISTED_VIOLATIONS,
    (chain) => violatedAt[chain],
    (chain) =>
      chainClaims(analysis, chain, ['finding']).findings.flatMap((finding) =>
        statementLines(censor.statement(finding), finding.stage),
      ),
  );
  const leads = listed(
    analysis,
    censor,
    summary.withLeads,
    LISTED_LEADS,
    (chain) => flags[chain] & HAS_LEAD,
    (chain) =>
      chainClaims(analysis, chain, ['lead']).leads.flatMap((lead) => statementLines(censor.statement(lead))),
  );
  const outcome = { 0: 'Passed: every chain is verified and complete', 1: 'Failed', 3: 'Quarantined' }[code];
  return [
    ...section('SOURCES', masked(sources)),
    ...section(
      'NOT READ',
      masked(problemLines(summary.sources)).map((line) => `  ${line}`),
    ),
    ...section('VIOLATED', violations),
    ...section(
      'MISSING EVIDENCE (neither a pass nor an accusation)',
      masked(missingEvidence(analysis, summary)),
    ),
    ...section('TELEMETRY FAULTS', masked(faults(summary))),
    ...section('LEADS (they prove nothing)', leads),
    `${statusLine(summary)} · ${formatCount(summary.verified)} verified (profile ${summary.profile})`,
    `${[outcome, reasons.join(', ')].filter(Boolean).join(': ')}.`,
  ].map((line) => `${visible(line)}\n`);
}
