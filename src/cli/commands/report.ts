import { extname } from 'node:path';
import { type Command, InvalidArgumentError } from 'commander';
import type { Casework } from '../../engine/case/casework';
import { EXTRAS, type Extra } from '../../engine/model/extras';
import { formatTime } from '../../engine/model/time';
import type { Profile } from '../../engine/model/words';
import { REPORT_FORMATS, type ReportFormat } from '../../engine/report/formats';
import { readText } from '../inputs';
import { openCase, warnOfProblems } from '../open-case';
import { choice, type EvidenceOptions, profileOption, readsEvidence } from '../options';
import { write } from '../output';
import { type OutputKind, refuseToOverwrite } from '../overwrite';

interface Options extends EvidenceOptions {
  readonly output?: string;
  readonly format?: ReportFormat;
  readonly profile: Profile;
  readonly title?: string;
  readonly summary?: string;
  readonly finding?: string[];
  readonly findings: boolean;
  readonly chain?: string[];
  readonly chains: boolean;
  readonly include?: Extra[];
  readonly pseudonyms?: boolean;
  readonly pseudonymKey?: string;
}

const FORMATS = Object.keys(REPORT_FORMATS) as ReportFormat[];
const OTHER_ENDINGS: Record<string, ReportFormat> = { htm: 'html', markdown: 'md', ndjson: 'jsonl' };
const SHORTEST_KEY = 16;

const REPORT: OutputKind = {
  noun: 'a report',
  start: new RegExp(
    [
      String.raw`^<!doctype html>[^]*Tracebind \S{1,40} · profile `,
      String.raw`^# .*\n\nTracebind \S{1,40} · profile `,
      String.raw`^\{\s*"tracebind_report":`,
      '^time,finding_id,',
      String.raw`^\{"message":.*"data_type":"tracebind:finding"`,
    ].join('|'),
  ),
};

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

function extras(value: string, earlier: Extra[] = []): Extra[] {
  const names = value
    .toLowerCase()
    .split(/\s*,\s*/)
    .filter((name) => name !== 'none') as Extra[];
  if (!names.every((name) => EXTRAS.includes(name)))
    throw new InvalidArgumentError(`Allowed choices are ${EXTRAS.join(', ')} and none.`);
  return [...earlier, ...names];
}

function formatOf({ format, output }: Options): ReportFormat {
  if (format || !output) return format ?? 'html';
  const ending = extname(output).slice(1).toLowerCase();
  const known = FORMATS.find((name) => name === (OTHER_ENDINGS[ending] ?? ending));
  if (known) return known;
  const pdf = ending === 'pdf' ? '. For a PDF, print the HTML report from a browser' : '';
  throw new Error(
    `cannot tell the format of ${output}; end its name in .${FORMATS.join(', .')}, or give --format${pdf}`,
  );
}

/** The parts of the draft that options set. */
async function draftChanges(options: Options): Promise<Casework['report']> {
  const pseudonymKey = options.pseudonymKey && (await readText(options.pseudonymKey)).trim();
  if (pseudonymKey !== undefined && pseudonymKey.length < SHORTEST_KEY)
    throw new Error(
      `the key in ${options.pseudonymKey} could be guessed; use ${SHORTEST_KEY} or more random characters`,
    );
  const changes = {
    summary: options.summary && (await readText(options.summary)),
    findings: options.findings ? options.finding : [],
    chains: options.chains ? options.chain : [],
    include: options.include,
    pseudonyms: pseudonymKey ? true : options.pseudonyms,
    pseudonymKey,
  };
  return Object.fromEntries(Object.entries(changes).filter(([, value]) => value !== undefined));
}

async function run(files: string[], options: Options): Promise<void> {
  const { output, profile, title, since, until, trace = [], mapping = [], key = [] } = options;
  const format = formatOf(options);
  const changes = await draftChanges(options);
  const workspace = await openCase(files, options);
  const { evidence, casework: stored } = workspace;
  const casework = { ...stored, title: title ?? stored.title, report: { ...stored.report, ...changes } };
  if (casework.report.pseudonyms && !casework.report.pseudonymKey)
    throw new Error(
      'pseudonyms need a secret key; put some random characters in a file, and name it with --pseudonym-key',
    );
  const others = [...files, ...mapping, ...key, options.rules, options.summary, options.pseudonymKey];
  if (output)
    await refuseToOverwrite(
      output,
      evidence,
      others.filter((path) => path !== undefined),
      REPORT,
    );

  const [{ writeReport }, { unknownChoices }] = await Promise.all([
    import('../../engine/report/write'),
    import('../../engine/report/selection'),
  ]);
  const [unknown] = unknownChoices(workspace.analysis(profile), changes);
  if (unknown)
    throw new Error(`there is no finding or chain ${unknown}; check --format json lists their ids`);
  warnOfProblems(evidence.table.sources);
  const cut = [
    ...(since ? ['--since', formatTime(since)] : []),
    ...(until ? ['--until', formatTime(until)] : []),
    ...trace.flatMap((id) => ['--trace', id]),
  ];
  const overridesDraft = title !== undefined || Object.keys(changes).length > 0;
  await write(
    await writeReport(workspace, { profile, casework, invocation: { cut, overridesDraft } }, format),
    output,
  );
}

export default function register(program: Command): void {
  readsEvidence(program.command('report'))
    .description('write the report of some logs or a case file, or export its findings')
    .option('-o, --output <file>', 'where to write (default: standard output)')
    .addOption(
      choice(
        '--format <format>',
        "what to write, if not by the output's ending; jsonl is for Timesketch",
        FORMATS,
      ).default(undefined),
    )
    .addOption(profileOption())
    .option('--title <text>', 'the title')
    .option('--summary <file>', 'a text file with your summary')
    .option('--finding <id>', 'show these findings only, in this order (repeatable)', collect)
    .option('--no-findings', 'show no finding')
    .option(
      '--chain <id>',
      'show these other chains, in place of marked ones and leads (repeatable)',
      collect,
    )
    .option('--no-chains', 'show no other chain')
    .option(
      '--include <content>',
      `add what is left out by default: ${EXTRAS.join(', ')} (repeatable)`,
      extras,
    )
    .option('--pseudonyms', "replace names, with the case file's key")
    .option('--no-pseudonyms', 'keep names, whatever the case file says')
    .option('--pseudonym-key <file>', 'replace names, with the secret key in this file')
    .action(run);
}
