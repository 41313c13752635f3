import { spelled } from '../../model/json';
import { quote } from '../../model/text';
import { NONE } from '../../model/words';
import { incomparable, noReceipt } from '../claims';
import { type BoundField, comparer, normalTarget } from '../compare';
import type { Claim, RuleContext } from '../rule';
import { anchorOf, type Binding } from './bindings';
import { type FieldPath, parsePath, pathProblem } from './field-path';
import {
  likeAny,
  magnitudeOf,
  NO,
  numberOf,
  type Ordering,
  opposite,
  ordered,
  overMembers,
  type Predicate,
  type Truth,
  truth,
  UNKNOWN,
  YES,
} from './operators';
import { pathReader, perCode, type Reader, wholeValue } from './values';

/** One operator on one field, with every `not` above it folded in. */
export interface Test {
  readonly path: FieldPath;
  readonly operator: 'is' | 'like' | 'contains' | 'includes' | 'same_as' | 'among' | 'recorded' | Ordering;
  readonly operands: readonly string[];
  readonly isNegated: boolean;
  readonly ignoresCase: boolean;
}

/** A condition, made ready for one case. */
export interface Probe {
  answer(binding: Binding): Truth;
  /** Why the answer is no, or why there is none. */
  explain(binding: Binding): Claim[];
}

const VERBS = {
  is: 'be',
  like: 'be like',
  contains: 'contain',
  includes: 'include',
  same_as: 'be the same as',
  among: 'be among',
  recorded: 'be recorded',
  at_most: 'be at most',
  at_least: 'be at least',
  below: 'be below',
  above: 'be above',
};
const TAKES_TEXT: readonly string[] = ['is', 'like', 'contains', 'includes'];
const BOUND: readonly string[] = ['principal', 'operation', 'target', 'args_digest', 'idempotency_key'];

/** The second field of a test that compares two. */
export function otherPath({ operator, operands: [operand = ''] }: Test): FieldPath | undefined {
  return TAKES_TEXT.includes(operator) || pathProblem(operand) ? undefined : parsePath(operand);
}

/** "be at most 500", "not be like “*.env”". */
export function demand({ operator, operands, isNegated }: Test): string {
  const shown = TAKES_TEXT.includes(operator) ? operands.map(quote) : operands;
  return `${isNegated ? 'not ' : ''}${VERBS[operator]} ${shown.join(' or ')}`.trim();
}

export function missingClaim(reader: Reader, binding: Binding): Claim {
  const { stage, name } = reader.path;
  const row = binding[stage];
  if (row === NONE) return noReceipt(stage, [anchorOf(binding)]);
  const holder = reader.holder(row);
  const isCut = holder !== NONE && reader.isCut(holder);
  const verb = reader.isWithheld(row) ? 'withholds' : isCut ? 'shows only a part of' : 'does not show';
  return { sentence: `The ${stage} ${verb} its ${name}.`, rows: [row], field: name };
}

function valueClaim(test: Test, reader: Reader, binding: Binding, answer: Truth): Claim {
  const { stage, name } = test.path;
  const holder = reader.holder(binding[stage]);
  const value = answer === UNKNOWN ? wholeValue(reader, binding[stage]) : reader.value(holder);
  if (value === undefined) return missingClaim(reader, binding);
  const actual = spelled(value);
  const link = answer === UNKNOWN ? 'which leaves open whether it would' : 'but it must';
  const sentence = `The ${stage}'s ${name} is ${quote(actual)}, ${link} ${demand(test)}.`;
  return { sentence, rows: [holder], field: name, actual };
}

const folder = ({ ignoresCase }: Test): ((value: unknown) => string) =>
  ignoresCase ? (value) => spelled(value).toLowerCase() : spelled;

function predicateOf(test: Test): Predicate {
  const { operator, path } = test;
  const fold = folder(test);
  const operands = test.operands.map(fold);
  if (operator === 'contains') return (value) => truth(operands.some((part) => fold(value).includes(part)));
  if (operator === 'like') {
    const like = likeAny(operands);
    return (value) => like(fold(value));
  }
  if (operator === 'is' || operator === 'includes') {
    const texts = new Set(path.field === 'target' ? test.operands.map(normalTarget).map(fold) : operands);
    const numbers = new Set(operands.map(numberOf));
    return (value) => truth(typeof value === 'number' ? numbers.has(value) : texts.has(fold(value)));
  }
  const bound = magnitudeOf(test.operands[0]);
  return (value) => ordered(operator as Ordering, magnitudeOf(value), bound);
}

const signed = ({ isNegated }: Test, answer: Truth): Truth => (isNegated ? opposite(answer) : answer);

function literalProbe(test: Test, context: RuleContext, needsAll: boolean): Probe {
  const { operator, path } = test;
  const reader = pathReader(context, path);
  const predicate = predicateOf(test);
  const judge = (holder: number): Truth => {
    const value = reader.value(holder);
    if (reader.isCut(holder)) {
      // What the start of a text contains, the whole does too. Nothing else follows from it.
      const isFound = operator === 'contains' && overMembers(value, false, predicate) === YES;
      return isFound ? signed(test, YES) : UNKNOWN;
    }
    if (operator === 'includes') return signed(test, overMembers(value, false, predicate));
    return overMembers(value, needsAll, (member) => signed(test, predicate(member)));
  };
  // Agents show an MCP tool as `mcp__server__tool`, which an event holds in two fields.
  const isFullName = path.field === 'operation' && test.operands.some((operand) => /^mcp__/i.test(operand));
  const servers = isFullName ? pathReader(context, parsePath(`${path.stage}.server`)) : undefined;
  const known = new Uint8Array(context.table.strings.size);
  const answer = (binding: Binding): Truth => {
    const holder = reader.holder(binding[path.stage]);
    if (holder === NONE) return UNKNOWN;
    if (servers?.isWithheld(holder)) return UNKNOWN;
    const server = servers && wholeValue(servers, binding[path.stage]);
    if (server && predicate(`mcp__${server}__${reader.value(holder)}`) === YES) return signed(test, YES);
    const code = reader.code(holder);
    if (code === 0) return judge(holder);
    known[code] ||= judge(holder);
    return known[code] as Truth;
  };
  return { answer, explain: (binding) => [valueClaim(test, reader, binding, answer(binding))] };
}

/** A value that is withheld or cut off, or whose receipt is missing, may well exist. */
function recordedProbe(test: Test, context: RuleContext): Probe {
  const reader = pathReader(context, test.path);
  const isThere = perCode(reader, (value) => value !== undefined);
  return {
    answer(binding): Truth {
      const row = binding[test.path.stage];
      if (isThere(row)) return signed(test, YES);
      if (row === NONE || reader.isWithheld(row)) return UNKNOWN;
      const holder = reader.holder(row);
      return holder !== NONE && reader.isCut(holder) ? UNKNOWN : signed(test, NO);
    },
    explain: (binding) => [missingClaim(reader, binding)],
  };
}

function pairTest(test: Test, needsAll: boolean): (value: unknown, other: unknown) => Truth {
  const { operator } = test;
  const fold = folder(test);
  const setOf = (value: unknown): Set<string> => new Set([value].flat().map(fold));
  const hasGap = (value: unknown): boolean => overMembers(value, true, () => YES) === UNKNOWN;
  return (value, other) => {
    if (hasGap(other)) return UNKNOWN;
    if (operator === 'among') {
      const members = setOf(other);
      return overMembers(value, needsAll, (member) => signed(test, truth(members.has(fold(member)))));
    }
    if (operator !== 'same_as') {
      const bound = magnitudeOf(other);
      return overMembers(value, needsAll, (member) =>
        signed(test, ordered(operator as Ordering, magnitudeOf(member), bound)),
      );
    }
    if (hasGap(value)) return UNKNOWN;
    if (typeof value === 'number' || typeof other === 'number')
      return signed(test, truth(numberOf(value) === numberOf(other)));
    const [mine, theirs] = [setOf(value), setOf(other)];
    return signed(test, truth(mine.size === theirs.size && [...mine].every((member) => theirs.has(member))));
  };
}

function pairProbe(test: Test, other: FieldPath, context: RuleContext, needsAll: boolean): Probe {
  const { path, operator } = test;
  const { table } = context;
  const [left, right] = [path, other].map((side) => pathReader(context, side));
  const [leftValue, rightValue] = [left, right].map((reader) => perCode(reader, (value) => value));
  const compare = pairTest(test, needsAll);
  const isBound = operator === 'same_as' && path.name === other.name && BOUND.includes(path.name);
  // Two logs may name one thing differently, which the contract's own comparison knows.
  const likeness = isBound ? comparer(table, path.name as BoundField) : undefined;
  const answer = (binding: Binding): Truth => {
    const [a, b] = [left.holder(binding[path.stage]), right.holder(binding[other.stage])];
    if (a === NONE || b === NONE) return UNKNOWN;
    const known = likeness?.(a, b);
    if (known === 'foreign') return UNKNOWN;
    if (known === 'same' && left.code(a) && right.code(b)) return signed(test, YES);
    return compare(leftValue(a), rightValue(b));
  };
  return {
    answer,
    explain(binding): Claim[] {
      const [a, b] = [left.holder(binding[path.stage]), right.holder(binding[other.stage])];
      if (leftValue(a) === undefined) return [missingClaim(left, binding)];
      if (rightValue(b) === undefined) return [missingClaim(right, binding)];
      if (likeness?.(a, b) === 'foreign')
        return [incomparable(table, path.name as BoundField, 'foreign', a, b)];
      const claim = valueClaim(test, left, binding, answer(binding));
      const expected = spelled(rightValue(b));
      const sentence = `${claim.sentence.slice(0, -1)}, which is ${quote(expected)}.`;
      return [{ ...claim, sentence, expected, rows: [b, a] }];
    },
  };
}

/** With `needsAll`, every member of a list must pass. Without, one is enough. */
export function testProbe(test: Test, context: RuleContext, needsAll: boolean): Probe {
  if (test.operator === 'recorded') return recordedProbe(test, context);
  const other = otherPath(test);
  return other ? pairProbe(test, other, context, needsAll) : literalProbe(test, context, needsAll);
}
