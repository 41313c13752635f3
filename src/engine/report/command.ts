import type { Casework } from '../case/casework';
import type { Evidence } from '../ingest/evidence';
import { EXTRAS } from '../model/extras';
import { visible } from '../model/text';
import type { Profile } from '../model/words';
import type { Report } from './model';
import type { Redactor } from './redact/redactor';

/** What only the command line knows of how it was called. */
export interface Invocation {
  /** Such as `--since`, with their values. */
  readonly cut?: readonly string[];
  /** Options have changed the draft that the case file holds. */
  readonly overridesDraft?: boolean;
}

/** Longer lists would swamp the command, so the case file stands for them. */
const MOST_WORDS = 40;

/** One word for a POSIX shell. Nothing is special inside single quotes. */
export function shellWord(word: string): string {
  return /^[\w@%+:,./-]+$/.test(word) ? word : `'${visible(word).replaceAll("'", `'\\''`)}'`;
}

/** The argument that gives a source its name: the folder or the archive that it is in. */
function argumentOf(name: string): string {
  if (name === 'stdin') return '-';
  const given = /^[./]*\//.test(name) ? name.replace(/(?<=\.zip)\/.*/is, '') : name.split('/')[0];
  return given.startsWith('-') ? `./${given}` : given;
}

/** The call that makes this report. It comes from the case alone, so that the page and the command line agree. */
export function commandOf(
  redactor: Redactor,
  { table, options }: Evidence,
  { title, rules, annotations, judgements, offsets, report: draft }: Casework,
  profile: Profile,
  { cut = [], overridesDraft = false }: Invocation,
): Report['command'] {
  const needs: string[] = [];
  const standIn = (word: string, what: string): string => {
    needs.push(`${word} is ${what}.`);
    return word;
  };
  const flag = (name: string, values: readonly string[] = []): string[] =>
    values.flatMap((value) => [name, value]);
  const files = (name: string, texts: readonly string[] = [], what: string): string[] =>
    flag(
      `--${name}`,
      texts.map((_, index) => standIn(`${name.toUpperCase()}-${index + 1}`, what)),
    );
  const choice = (name: string, ids: readonly string[] | undefined): string[] =>
    ids?.length === 0
      ? [`--no-${name}s`]
      : flag(
          `--${name}`,
          ids?.map((id) => redactor.prose(id)),
        );

  const needsCase =
    annotations.length + judgements.length + Object.keys(offsets).length > 0 ||
    (draft.findings?.length ?? 0) + (draft.chains?.length ?? 0) > MOST_WORDS;
  const inputs = [...new Set(table.sources.map(({ name }) => argumentOf(name)))];
  const evidence = needsCase
    ? [standIn('CASE-FILE', 'the case, exported as it stood when this report was made')]
    : [
        ...(inputs.length > MOST_WORDS || redactor.hasPseudonyms
          ? [standIn('FILES', 'the files that this report lists, under their own names')]
          : inputs.map((input) => redactor.value(input, 'file'))),
        ...files('mapping', options.mappings, 'a field mapping that was used'),
        ...flag('--zone', options.zone ? [options.zone] : []),
        ...(rules ? ['--rules', standIn('RULES', "the analyst's rules file")] : []),
      ];
  const drafted = (): string[] => [
    ...(title ? ['--title', redactor.text(title)] : []),
    ...(draft.summary?.trim()
      ? ['--summary', standIn('SUMMARY', "a text file with the analyst's summary")]
      : []),
    ...choice('finding', draft.findings),
    ...choice('chain', draft.chains),
    ...flag(
      '--include',
      EXTRAS.filter((extra) => draft.include?.includes(extra)),
    ),
    ...(draft.pseudonyms
      ? ['--pseudonym-key', standIn('PSEUDONYM-KEY', 'a file with the secret key of the pseudonyms')]
      : []),
  ];
  const words = [
    ...evidence,
    // A case file holds no keys.
    ...files('key', options.keys, 'a key that signatures were checked with'),
    ...cut.map((word, index) => (cut[index - 1] === '--trace' ? redactor.value(word, 'id') : word)),
    ...flag('--profile', profile === 'auto' ? [] : [profile]),
    ...(needsCase && !overridesDraft ? [] : drafted()),
  ];
  return { line: ['tracebind report', ...words.map(shellWord)].join(' '), needs };
}
