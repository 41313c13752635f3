import {
  type Alias,
  type Document,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  parseDocument,
  visit,
} from 'yaml';
import type { z } from 'zod';
import { asObject } from '../../model/json';
import { formatBytes } from '../../model/limits';
import { quote, visible } from '../../model/text';
import { ALLOWED_HOSTS, MOST_RULES_BYTES } from './names';
import { RULES_VERSION, type RulesFile, rulesSchema } from './schema';

export interface Problem {
  readonly line: number;
  readonly message: string;
}

type Path = readonly PropertyKey[];

export interface Parsed {
  /** Absent if there are problems, or if the text is blank. */
  readonly file?: RulesFile;
  /** In the order of their lines. */
  readonly problems: readonly Problem[];
}

const MOST_NESTING = 32;
const SHAPES: Record<string, string> = { object: 'keys with values', array: 'a list', string: 'one value' };

/** An alias inside its own anchor nests for ever. */
function nestsPast(value: unknown, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levels === 0 || Object.values(value).some((member) => nestsPast(member, levels - 1));
}

/** Where the path is written, or as much of it as is. */
function offsetOf(document: Document, path: Path): number {
  let node: unknown = document.contents;
  let offset = document.contents?.range?.[0] ?? 0;
  for (const step of path) {
    const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && key.value === step) : undefined;
    const marker = isSeq(node) ? node.items[step as number] : pair?.key;
    if (!isNode(marker)) continue;
    offset = marker.range?.[0] ?? offset;
    node = pair ? pair.value : marker;
  }
  return offset;
}

/** To YAML, `*.example.org` is an alias. */
function strayAlias(document: Document): Alias | undefined {
  const anchors = new Set<string | undefined>();
  let stray: Alias | undefined;
  visit(document, {
    Value: (_, { anchor }) => void anchors.add(anchor),
    Alias: (_, alias) => {
      if (!anchors.has(alias.source)) stray ??= alias;
    },
  });
  return stray;
}

function describe(issue: z.core.$ZodIssue): [Path, string][] {
  const { path, input } = issue;
  const key = visible(String(path.findLast((step) => typeof step === 'string') ?? 'the file'));
  const name = typeof path.at(-1) === 'number' ? `an entry of ${key}` : key;
  const subject = typeof input === 'string' ? quote(input) : name;
  if (issue.code === 'unrecognized_keys')
    return issue.keys.map((unknown) => [
      [...path, unknown],
      `${quote(unknown)} is not a key of ${name}. Its keys are ${issue.message}`,
    ]);
  const say = (message: string): [Path, string][] => [[path, message]];
  if (issue.code === 'custom' || issue.code === 'invalid_format') return say(`${subject} ${issue.message}`);
  if (input === undefined) return say(`${name} is missing`);
  if (input === '' || input === null) return say(`${name} has no value`);
  if (issue.code === 'invalid_value') return say(`${subject} is not one of ${issue.values.join(', ')}`);
  if (issue.code === 'invalid_type') return say(`${name} must be ${SHAPES[issue.expected]}`);
  if (issue.code === 'too_small') return say(`${name} must list at least ${issue.minimum}`);
  return say(`${name}: ${issue.message}`);
}

function repeatedIds({ settings, hypotheses }: RulesFile): [Path, string][] {
  const seen = new Set([ALLOWED_HOSTS]);
  const lists = [
    [['settings', 'call_budgets'], settings.call_budgets],
    [['settings', 'spend_budgets'], settings.spend_budgets],
    [['hypotheses'], hypotheses],
  ] as const;
  return lists.flatMap(([path, rules]) =>
    rules.flatMap(({ id }, index): [Path, string][] => {
      const isTaken = seen.has(id);
      seen.add(id);
      return isTaken ? [[[...path, index, 'id'], `the id ${quote(id)} is taken`]] : [];
    }),
  );
}

function check(document: Document): { file?: RulesFile; faults: [Path, string][] } {
  const refuse = (message: string): { faults: [Path, string][] } => ({
    faults: [[['tracebind_rules'], message]],
  });
  let value: unknown;
  try {
    value = document.toJS();
  } catch (error) {
    // Aliases that multiply.
    return refuse(visible((error as Error).message));
  }
  if (nestsPast(value, MOST_NESTING)) return refuse(`the file nests more than ${MOST_NESTING} levels`);
  const version = asObject(value).tracebind_rules;
  if (Number(version) > Number(RULES_VERSION))
    return refuse(
      `the file is of version ${Number(version)}, and this Tracebind reads version ${RULES_VERSION}`,
    );
  if (version !== RULES_VERSION) return refuse(`a rules file starts with tracebind_rules: ${RULES_VERSION}`);
  const { data, error } = rulesSchema.safeParse(value, { reportInput: true });
  return data ? { file: data, faults: repeatedIds(data) } : { faults: error.issues.flatMap(describe) };
}

/** Reads YAML, and so JSON too. It never throws. */
export function parseRules(text: string): Parsed {
  if (text.trim() === '') return { problems: [] };
  if (text.length > MOST_RULES_BYTES)
    return { problems: [{ line: 1, message: `a rules file is at most ${formatBytes(MOST_RULES_BYTES)}` }] };
  const lineCounter = new LineCounter();
  const document = parseDocument(text.replace(/\r\n?/g, '\n'), {
    schema: 'failsafe',
    stringKeys: true,
    prettyErrors: false,
    lineCounter,
  });
  const at = (offset: number, message: string): Problem => ({
    line: lineCounter.linePos(offset).line,
    message,
  });
  // What follows a syntax error is mostly its echo. A warning is a tag, which would be dropped unseen.
  const [error] = [...document.errors, ...document.warnings];
  if (error) {
    const message = error.code === 'MULTIPLE_DOCS' ? 'a rules file is one YAML document' : error.message;
    return { problems: [at(error.pos[0], visible(message))] };
  }
  const stray = strayAlias(document);
  if (stray) return { problems: [at(stray.range?.[0] ?? 0, 'a value that starts with * needs quotes')] };
  const { file, faults } = check(document);
  const problems = faults.map(([path, message]) => at(offsetOf(document, path), message));
  return problems.length > 0 ? { problems: problems.sort((a, b) => a.line - b.line) } : { file, problems };
}
