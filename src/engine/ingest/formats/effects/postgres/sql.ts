import { byName } from '../../../../model/arrays';
import { isComment, replaceTokens, statementsOf } from './tokens';

type TwoPhase = 'prepare' | 'commit prepared' | 'rollback prepared';

/** What a logged statement, or a string of several, does. */
export interface Statement {
  /** The verb of the first delete, else of the first write, else of the first statement. */
  verb: string;
  /** The first word of each statement. An `EXPLAIN` that runs its statement is `ANALYZE`. */
  words: string[];
  writes: boolean;
  target?: string;
  /** What its other writes name. */
  otherTargets?: string[];
  privilege?: 'delete' | 'execute';
  /** Its last word on the transaction. */
  control?: 'begin' | 'commit' | 'rollback' | 'savepoint' | 'rollback to' | 'release' | TwoPhase;
  savepoint?: string;
  /** It ends a transaction and begins the next. */
  reopens: boolean;
  /** It may end a transaction before its own end, so what follows does not tell what became of all of it. */
  endsWithin: boolean;
  /** Some of its writes are kept and others may not be. */
  isSplit: boolean;
  /** It has `$1` and the like, so its text does not say all that it did. */
  hasParameters: boolean;
  /** Running it again may change nothing, or other rows. */
  isConditional: boolean;
  /** How many of its writes act on the server or outside it, where no rollback reaches. */
  outlasts: 'none' | 'some' | 'all';
  comments: string;
}

const NAME = String.raw`((?:"[^"]+"|[\w$\x80-\uffff]+)(?:\.(?:"[^"]+"|[\w$\x80-\uffff]+))*)`;
const after = (words: string): RegExp => new RegExp(String.raw`${words}\s+(?:only\s+)?${NAME}`, 'i');
const OPTION = String.raw`(?:full|freeze|verbose|analy[sz]e|concurrently|table|index|schema|database|system)\b`;
const FROM = after(String.raw`\bfrom`);
const INTO = after(String.raw`\binto(?:\s+(?:temp|temporary|unlogged|table)\b)*`);
const OBJECT = after(
  String.raw`\b(?:table|index|view|schema|database|sequence|function|procedure|role|user|extension|trigger|type|policy)(?:\s+concurrently)?(?:\s+if(?:\s+not)?\s+exists)?`,
);
const MAINTAINED = new RegExp(
  String.raw`^\s*\w+(?:\s*\([^)]*\))?(?:\s+${OPTION})*\s+(?!${OPTION})${NAME}`,
  'i',
);
const TARGETS = new Map([
  ['SELECT', FROM],
  ['DELETE', FROM],
  ['INSERT', INTO],
  ['MERGE', INTO],
  ['UPDATE', after('update')],
  ['COPY', after('copy')],
  ['CALL', after('call')],
  ...['VACUUM', 'CLUSTER', 'REINDEX'].map((verb) => [verb, MAINTAINED] as const),
  ['TRUNCATE', after(String.raw`truncate(?:\s+table)?`)],
  ...['GRANT', 'REVOKE'].map(
    (verb) => [verb, after(String.raw`\bon(?:\s+(?:table|schema|database)\b)?`)] as const,
  ),
  ...['CREATE', 'ALTER', 'DROP', 'COMMENT', 'REFRESH'].map((verb) => [verb, OBJECT] as const),
]);
const WRITES = new Set(
  'INSERT UPDATE DELETE MERGE TRUNCATE CREATE ALTER DROP GRANT REVOKE COMMENT REFRESH REASSIGN IMPORT SECURITY CALL DO EXECUTE VACUUM CLUSTER REINDEX LOAD'.split(
    ' ',
  ),
);
const CONTROLS = new Map<string, Statement['control']>([
  ['BEGIN', 'begin'],
  ['START', 'begin'],
  ['COMMIT', 'commit'],
  ['END', 'commit'],
  ['ROLLBACK', 'rollback'],
  ['ABORT', 'rollback'],
  ['SAVEPOINT', 'savepoint'],
]);
const INNER_WRITE = /\b(?:insert\s+into|delete\s+from|merge\s+into|update(?=\s+(?:\S+\s+){1,4}set\b))/gi;
const NEXT_NAME = new RegExp(String.raw`(?:\s*\*)?\s*,\s*(?:only\s+)?${NAME}`, 'iy');
const MOST_TARGETS = 64;
/** Functions of the server and its usual extensions that change something, though a `SELECT` calls them. */
const ACTING_FUNCTION =
  /(?<![\w$])(?:(pg_(?:(?:terminate|cancel)_backend|reload_conf|rotate_logfile|promote|switch_wal|wal_replay_(?:pause|resume)|(?:create|copy|drop)_\w*replication_slot|replication_slot_advance|logical_slot_get_\w*changes|stat_(?:statements_)?reset\w*|file_(?:write|unlink|rename))|setval|lo_export|dblink_exec)|lo_(?:import|unlink|creat|create|put|from_bytea|truncate)|cron\.(?:un)?schedule\w*|drop_chunks)"?\s*\(/i;
/** The text of a prepared statement is not in its `EXECUTE`, and a temporary table is each session's own. */
const CONDITIONAL =
  /^\s*(?:merge|execute|vacuum|cluster|reindex|refresh|load)\b|\b(?:on\s+conflict|if\s+exists|not\s+exists|or\s+replace|limit|fetch\s+(?:first|next)|temp(?:orary)?\s+(?:table|view))\b/i;

interface Action extends Pick<Statement, 'verb' | 'writes' | 'target'> {
  readonly outlasts?: boolean;
}

const ANALYZES = /\banaly[sz]e\b(?!\s+(?:false|off|0)\b)/i;

/** The same string comes back for a word, so that tables find it without hashing it again. */
const inCapitals = byName((word) => word.toUpperCase());

function firstWord(code: string): string {
  const word = inCapitals(/[a-z]+/i.exec(code)?.[0] ?? '');
  return word === 'EXPLAIN' && ANALYZES.test(code) ? 'ANALYZE' : word;
}

/** `DROP` and `TRUNCATE` take a list of names. */
function listed(verb: string, code: string, first: RegExpExecArray): Action[] {
  const actions = [{ verb, writes: true, target: first[1] }];
  NEXT_NAME.lastIndex = first.index + first[0].length;
  for (let next = NEXT_NAME.exec(code); next && actions.length <= MOST_TARGETS; next = NEXT_NAME.exec(code))
    actions.push({ verb, writes: true, target: next[1] });
  return actions;
}

/** What a statement that changes no table does besides reading. */
function sideEffectOf(code: string, verb: string): Action | undefined {
  if (verb === 'COPY' && /\bto\s+(?:program\b|e?'')/i.test(code))
    return { verb, writes: true, target: undefined, outlasts: true };
  const called =
    (verb === 'SELECT' || verb === 'WITH') && code.includes('(') ? ACTING_FUNCTION.exec(code) : null;
  if (!called) return undefined;
  const target = called[0].replace(/"?\s*\($/, '').toLowerCase();
  return { verb: 'SELECT', writes: true, target, outlasts: called[1] !== undefined };
}

function actionsOf(code: string, verb = firstWord(code)): Action[] {
  const isCopyOut = verb === 'COPY' && /^\s*copy\s*\(/i.test(code);
  const holdsQuery = verb === 'WITH' || isCopyOut || verb === 'ANALYZE';
  if (holdsQuery) {
    const starts = Array.from(code.matchAll(INNER_WRITE), ({ index }) => index);
    if (starts.length > 0) return starts.flatMap((start, n) => actionsOf(code.slice(start, starts[n + 1])));
    const creation = verb === 'ANALYZE' ? code.search(/\bcreate\s/i) : -1;
    if (creation >= 0) return actionsOf(code.slice(creation));
  }
  const made = holdsQuery || verb === 'SELECT' ? INTO.exec(code)?.[1] : undefined;
  if (made) return [{ verb: 'SELECT INTO', writes: true, target: made }];
  if (holdsQuery) {
    const own = verb === 'WITH' ? 'SELECT' : /^\s*explain/i.test(code) ? 'EXPLAIN' : verb;
    return [{ verb: own, writes: false, target: FROM.exec(code)?.[1] }];
  }
  const isCopyIn = verb === 'COPY' && /^\s*copy\s+[^\s(]+\s*(?:\([^)]*\)\s*)?from\b/i.test(code);
  const named = TARGETS.get(verb)?.exec(code);
  if (named && (verb === 'DROP' || verb === 'TRUNCATE')) return listed(verb, code, named);
  return [{ verb, writes: isCopyIn || WRITES.has(verb), target: named?.[1] }];
}

function controlOf(verb: string, code: string, isFirst: boolean): Statement['control'] {
  if (verb === 'PREPARE') return /^\s*prepare\s+transaction\s+''/i.test(code) ? 'prepare' : undefined;
  // After other statements it may release a savepoint of the same string, which no other line knows.
  if (verb === 'RELEASE') return isFirst ? 'release' : undefined;
  const control = CONTROLS.get(verb);
  if (control !== 'commit' && control !== 'rollback') return control;
  if (/\sprepared\b/i.test(code)) return `${control} prepared`;
  return control === 'rollback' && /\bto\b/i.test(code) ? 'rollback to' : control;
}

const DELETES = new Set(['DELETE', 'DROP', 'TRUNCATE']);

function takeAction(whole: Statement, { verb, writes, target }: Action): void {
  const deletes = DELETES.has(verb);
  const isGraver = whole.verb === '' || (writes && !whole.writes) || (deletes && !DELETES.has(whole.verb));
  const other = writes && whole.writes && target !== whole.target && (isGraver ? whole.target : target);
  if (other) whole.otherTargets = [...new Set(whole.otherTargets).add(other)].slice(0, MOST_TARGETS);
  if (isGraver) {
    whole.verb = verb;
    whole.writes = writes;
    whole.target = target;
  }
  if (deletes) whole.privilege ??= 'delete';
}

/** Reads verbs and names, not grammar: a user's function that writes from inside a SELECT goes unseen. */
export function readStatement(sql: string): Statement {
  let comments = '';
  const code = replaceTokens(sql, (token) => {
    if (token[0] === '"') return token;
    if (!isComment(token)) return "''";
    comments += `${token} `;
    return ' ';
  });
  const whole: Statement = {
    verb: '',
    words: [],
    writes: false,
    target: undefined,
    privilege: undefined,
    otherTargets: undefined,
    control: undefined,
    reopens: false,
    endsWithin: false,
    isSplit: false,
    isConditional: false,
    outlasts: 'none',
    hasParameters: /\$\d/.test(code),
    comments,
  };
  let hasEnded = false;
  for (const part of statementsOf(code)) {
    const word = firstWord(part);
    if (word === '') continue;
    whole.words.push(word);
    const actions = actionsOf(part, word);
    const side = actions[0].writes ? undefined : sideEffectOf(part, word);
    if (side) actions[0] = side.target ? side : { ...side, target: actions[0].target };
    if (actions[0].writes) {
      const isFirst = !whole.writes;
      const outlasts = side?.outlasts ? 'all' : 'none';
      whole.outlasts = isFirst || whole.outlasts === outlasts ? outlasts : 'some';
      whole.isConditional =
        (isFirst || whole.isConditional) && (side !== undefined || CONDITIONAL.test(part));
    }
    for (const action of actions) takeAction(whole, action);
    if (word === 'COPY' && /\b(?:to|from)\s+program\b/i.test(part)) whole.privilege = 'execute';
    const [one] = actions;
    whole.endsWithin ||= hasEnded || one.verb === 'CALL' || (one.verb === 'DO' && /\bcommit\b/i.test(sql));
    const control = controlOf(one.verb, part, whole.words.length === 1);
    const isRollback = control === 'rollback';
    // Writes that follow a rollback or a new beginning, or stand between a commit and a rollback, fare differently.
    whole.isSplit ||= hasEnded && (one.writes ? whole.reopens || whole.control === 'rollback' : isRollback);
    if (!control) continue;
    if (control === 'begin' && hasEnded) {
      whole.reopens = true;
      continue;
    }
    whole.control = control;
    whole.savepoint = part.trim().split(/\s/).at(-1)?.toLowerCase();
    if (control !== 'commit' && !isRollback) continue;
    hasEnded = true;
    whole.reopens = /\band\s+chain\b/i.test(part);
  }
  return whole;
}
