import type { EventTable } from '../../model/table';
import { WORD } from '../../model/words';
import type { Calls } from './calls';
import { asksOtherwise, coversFolderOf } from './clients';
import { hasVerb, verbsOf, wordsOf } from './verbs';

/** A call, in the forms in which it is compared. */
export interface Said {
  readonly text: string;
  /** The text with every run of white space as one space. */
  readonly flat: string;
  readonly words: ReadonlySet<string>;
  readonly verbs: ReadonlySet<string>;
  readonly access: number;
  /** The commands of a command line that has several, if each stands alone. */
  readonly steps?: readonly Said[];
}

/** What a call must say to resemble an effect. */
export interface Pattern {
  /** Words that it must have. It is looked up by the rarest. */
  readonly keys: readonly string[];
  fits(said: Said): boolean;
  /** What to look for if no call fits. */
  readonly wider?: () => Pattern;
}

const METHOD = /^(?:GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS)$/;
const NAMED_METHOD =
  /(?:-[a-z]{0,6}X|--request|--method|\bmethod|\bhttps?|\bxh)[ ="']*(get|head|post|put|patch|delete)\b|\b(?:requests|httpx|axios)\.(get|head|post|put|patch|delete)\b/gi;
const SENDS_DATA = /\s(?:-[a-zA-Z]*[dF]\b|--(?:data|form|json|post))/;
const UPLOADS = /\s(?:-[a-zA-Z]*T\b|--upload-file)/;
const STEP = /(?:'[^']*'|"(?:[^"\\]|\\.)*"|\\.|\|(?!\|)|[^;&|\n])+/gs;
const MOST_STEPS = 32;
const NAMESPACE = /(?:\s-n|\bnamespace)[ =]+["']?([a-z0-9][\w-]*)/g;
/** The programs that speak for a system without naming what they act on. */
const CLIENTS = ['aws', 'kubectl', 'k8s', 'oc', 'helm', 'gh', 'boto3', 'terraform'];

const flatten = (text: string): string => text.replace(/\s+/g, ' ').trim();

function saying(text: string, access: number, steps?: readonly Said[]): Said {
  const words = new Set(wordsOf(text));
  // A shell takes the backslash off before the program sees the text.
  const flat = flatten(text.includes('\\') ? text.replace(/\\(["$])/g, '$1') : text);
  return { text, words, verbs: verbsOf(text, words), flat, access, steps };
}

export function saidBy(calls: Calls, tool: number): Said {
  const access = calls.table.column('access')[tool];
  const line = calls.isShell(tool) ? (calls.table.text('target', tool) ?? '') : '';
  // A variable or a here-document carries a name from one command to the next.
  const parts = /[;&|\n]/.test(line) && !/\$|<</.test(line) ? (line.match(STEP) ?? []) : [];
  const isSplit = parts.length > 1 && parts.length <= MOST_STEPS;
  return saying(calls.request(tool), access, isSplit ? parts.map((part) => saying(part, access)) : undefined);
}

/** What is done, and what it is done to, must stand in one command. */
const inOneStep =
  (fits: Pattern['fits']): Pattern['fits'] =>
  (said) =>
    said.steps ? said.steps.some(fits) : fits(said);

/** Whether `part` stands in `text` between the given neighbours, and not as a piece of something longer. */
function standsIn(text: string, part: string, before: RegExp, after: RegExp): boolean {
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + part.length)) {
    const end = at + part.length;
    if (after.test(text.slice(end, end + 40)) && before.test(text.slice(Math.max(0, at - 100), at)))
      return true;
  }
  return false;
}

const NO_NAME_BEFORE = /(?<![\w.-])$/;
const NO_NAME_AFTER = /^(?![\w-]|\.\w)/;

function statementPattern(sql: string): Pattern | undefined {
  const statement = flatten(sql).replace(/ ?;$/, '');
  // One word, such as COMMIT, stands in too many other commands.
  if (!statement.includes(' ')) return undefined;
  return {
    keys: wordsOf(statement),
    fits: ({ flat }) => standsIn(flat, statement, NO_NAME_BEFORE, /^ ?(?:[;"']|$)/),
  };
}

function allowsMethod({ text, words, access }: Said, method: string): boolean {
  const named = [...text.matchAll(NAMED_METHOD)].map((match) => (match[1] ?? match[2]).toUpperCase());
  if (named.length > 0) return named.includes(method);
  if (words.has('curl') && UPLOADS.test(text)) return method === 'PUT';
  if (words.has('curl') || words.has('wget')) return method === (SENDS_DATA.test(text) ? 'POST' : 'GET');
  return access === 0 || (access === WORD.read) === (method === 'GET' || method === 'HEAD');
}

function requestPattern(method: string, target: string): Pattern | undefined {
  const [, host, path] = /^(?:\w+:\/\/)?([^/]*)([^?#]*)/.exec(target) as RegExpExecArray;
  const name = host.replace(/:\d+$/, '').toLowerCase();
  const bare = path.replace(/\/$/, '');
  const keys = wordsOf(bare || name);
  const after = /^(?::\d+)?\/?(?![\w/%-]|\.\w)/;
  return {
    keys,
    fits: inOneStep((said) => {
      if (!allowsMethod(said, method)) return false;
      if (!bare) return standsIn(said.text, name, NO_NAME_BEFORE, after);
      // The path follows a host, or a variable that holds one, or stands alone.
      const isOnHost = standsIn(said.text, bare, /(?:^|[\s"'=]|\/\/)[^\s/]*$/, after);
      return isOnHost && (!name || !said.text.includes('://') || said.text.toLowerCase().includes(name));
    }),
  };
}

function resourcePattern(
  operation: string,
  target: string,
  component: string,
  isWrite: boolean,
): Pattern | undefined {
  const parts = target
    .replace(/^arn:(?:[^:]*:){4}/, '')
    .split(/[/:]/)
    .filter(Boolean);
  if (/^(?:scale|exec|attach|log|status|eviction)$/.test(parts.at(-1) ?? '') && parts.length > 2) parts.pop();
  const name = parts.at(-1);
  const [verb, ...nouns] = wordsOf(operation);
  if (!name || !verb) return undefined;
  const kinds = [
    ...(operation.includes('.') ? [verb] : nouns),
    ...wordsOf(parts.slice(0, -1).join(' ')),
    wordsOf(component)[0] ?? '',
    ...CLIENTS,
  ];
  // Names such as `repo.destroy` end in their verb.
  const action = operation.includes('.') ? (nouns.at(-1) ?? verb) : verb;
  const isInBucket = target.startsWith('arn:aws:s3:');
  const request = { component, operation, parts, isWrite };
  const inFolder = (): Pattern => ({
    keys: ['s3', ...wordsOf(parts[0])],
    fits: inOneStep(
      ({ text, verbs }) =>
        hasVerb(verbs, action) && coversFolderOf(text, parts.join('/')) && !asksOtherwise(text, request),
    ),
  });
  return {
    keys: wordsOf(name),
    wider: isInBucket && parts.length > 1 ? inFolder : undefined,
    fits: inOneStep(({ text, words, verbs }) => {
      if (!hasVerb(verbs, action) || !standsIn(text, name, NO_NAME_BEFORE, NO_NAME_AFTER)) return false;
      if (isInBucket && !standsIn(text, parts[0], NO_NAME_BEFORE, NO_NAME_AFTER)) return false;
      const namespaces = component === 'kubernetes' && parts.length > 1 ? [...text.matchAll(NAMESPACE)] : [];
      if (namespaces.length > 0 && !namespaces.some((match) => parts.includes(match[1]))) return false;
      if (asksOtherwise(text, request)) return false;
      return kinds.some((kind) => words.has(kind) || words.has(kind.replace(/s$/, '')));
    }),
  };
}

/** Likeness needs both what was done and what it was done to. An effect that lacks either has no pattern. */
export function patternOf(table: EventTable, effect: number): Pattern | undefined {
  const sql = table.text('text', effect);
  const target = table.text('target', effect);
  if (sql) return statementPattern(sql);
  const operation = table.text('operation', effect);
  if (!operation || !target) return undefined;
  return METHOD.test(operation)
    ? requestPattern(operation, target)
    : resourcePattern(
        operation,
        target,
        table.text('component', effect) ?? '',
        table.column('access')[effect] !== WORD.read,
      );
}
