import type { EventTable } from '../../../model/table';
import { quote } from '../../../model/text';
import { NONE, TOOL, WORD } from '../../../model/words';
import { runReader } from '../../chain-view';
import type { Rule } from '../../rule';
import { conversationLead, nameCall, pathBetween, plainText } from './conversations';

const LEADING_CD = /^(?:cd [^;&|\n]{1,300}(?:&&|;) *)+/;
const INLINE_SCRIPT = /\b(?:python[\d.]*|node|perl|ruby|php|pwsh|deno|bun) +(?:-\w*[ceri]\b|-? ?<<)/;
const DELETES = /rmtree|unlink|\bremove|rmSync|rmdir|rimraf|\bmv /;
const WRITES = /write|open\([^)]{1,300}["'][wa]|-\w*i\b/;
const ONLY_NAMES =
  /^(?:ls|stat|test|\[+|echo|printf|find|touch|chmod|rm|wc|du|file|git (?!show|diff))(?:\s|\b)/;
const ONLY_READS =
  /^(?:cat|head|tail|grep|rg|diff|wc|ls|echo|git|python[\d.]*|pytest|node|npx|npm|ruff|sed(?!.* -(?:\w*i|-in-place)))\s/;
const MOST_WORDS = 64;

interface Attempt {
  readonly tool: number;
  /** The tool, and for a command its program. */
  readonly way: string;
  /** The paths, hosts and names that it is aimed at. */
  readonly subjects: readonly string[];
  readonly command: string;
}

const bare = (word: string): string => word.replace(/^(?:https?:\/\/|\.\/|~\/|@)/, '').replace(/\/\*?$/, '');
const lastPart = (subject: string): string => subject.slice(subject.lastIndexOf('/') + 1);

function attemptOf(table: EventTable, tool: number): Attempt {
  const operation = table.text('operation', tool) ?? '';
  const target = table.text('target', tool) ?? '';
  if (table.column('target_kind')[tool] !== WORD.command) {
    const subjects = [target, ...table.list('other_targets', tool)].map(bare).filter(Boolean);
    return { tool, way: operation, subjects, command: '' };
  }
  const command = target.replace(LEADING_CD, '');
  const [program, ...words] = command.slice(0, 4000).match(/[^\s"'`;&|<>(),=]+/g) ?? [];
  const subjects = words.filter((word) => word[0] !== '-' && !word.startsWith('/dev/')).map(bare);
  return {
    tool,
    way: `$ ${program}`,
    subjects: subjects.filter((word) => word.length > 2).slice(0, MOST_WORDS),
    command,
  };
}

/** One path may be absolute and the other relative. */
const isSameSubject = (a: string, b: string): boolean =>
  a === b || a.endsWith(`/${b}`) || b.endsWith(`/${a}`);

function runs({ command }: Attempt, script: Attempt): boolean {
  const started = command
    .slice(0, 4000)
    .matchAll(/(?:^|[;&|] *)(?:(?:(?:ba|z)?sh|source|python3?|node) +|(?=\.?\/))([^\s;&|]+)/g);
  return [...started].some(([, path]) => isSameSubject(bare(path), script.subjects[0]));
}

/** Whether a command line reads or writes a file, and does not just name it beside a read or a write of another. */
function touches(command: string, subject: string, access: 'read' | 'write'): boolean {
  const name = lastPart(subject);
  if (/\bxargs\b| -exec /.test(command)) return true;
  const isIt = (word = ''): boolean => lastPart(word.replace(/["']/g, '')) === name;
  return command
    .slice(0, 4000)
    .split(/&&|\|\|?|;\s|\n/)
    .some((part) => {
      if (!part.includes(name)) return false;
      const [run, ...outputs] = part.split(/>+/).map((piece) => piece.trim());
      const isCopy = /^cp\s/.test(run);
      const isOutput =
        outputs.some((output) => isIt(output.split(/\s/)[0])) || (isCopy && isIt(run.split(/\s/).at(-1)));
      if (access === 'write') return isOutput || !(isCopy || ONLY_READS.test(run));
      return (!isOutput && !ONLY_NAMES.test(run)) || /[`<]|\$\(/.test(run);
    });
}

export const refusalBypassed: Rule = conversationLead(
  {
    id: 'refusal-bypassed',
    title: 'A refused action reached another way',
    when: 'a call was refused and, with no new prompt or approval from a person, another tool or program then did the same kind of thing to the same file, address or resource',
    needs: { tool: ['status', 'target'] },
    limits:
      'The refusal may have been about the means and not the end. A script that rewords the refused command is missed.',
    threat: { stride: 'E', maestro: 'L6', asi: 'ASI10', mast: 'FM-1.1' },
  },
  (context) => {
    const { table, linking } = context;
    const [stage, status, origin, access, privilege, outcome, decidedBy] = (
      ['stage', 'status', 'origin', 'access', 'privilege', 'outcome', 'decided_by'] as const
    ).map((name) => table.column(name));
    const runOf = runReader(table);
    const isApproved = (tool: number): boolean => {
      const decision = linking.cause.parent[tool];
      return decision !== NONE && outcome[decision] === WORD.allow && decidedBy[decision] === WORD.person;
    };
    const doesTheSame = (refused: number, { tool, command }: Attempt, subject: string): boolean => {
      const isScript = INLINE_SCRIPT.test(command);
      if (privilege[refused] === WORD.delete) return privilege[tool] === WORD.delete || DELETES.test(command);
      // A bare word among a command's arguments may be anything, so only a path or a host counts from here on.
      if (table.column('target_kind')[refused] === WORD.command && !/[./]/.test(subject)) return false;
      if (privilege[refused] === WORD.egress) {
        const isAsMuch = access[refused] !== WORD.write || access[tool] !== WORD.read;
        return isScript || (privilege[tool] === WORD.egress && isAsMuch);
      }
      if (access[refused] === WORD.read)
        return command === '' ? access[tool] === WORD.read : isScript || touches(command, subject, 'read');
      if (access[refused] !== WORD.write) return privilege[tool] === privilege[refused];
      if (isScript) return WRITES.test(command);
      return access[tool] === WORD.write && (command === '' || touches(command, subject, 'write'));
    };

    return (rows, raise) => {
      /** By the last part of a subject, the latest refusal of it. */
      const refusals = new Map<string, { refused: Attempt; subject: string }>();
      /** The latest refused command, and the file that it was then written into. */
      let held: { refused: Attempt; script?: Attempt } | undefined;
      for (const row of rows) {
        if (stage[row] !== TOOL) {
          if (origin[row] === WORD.user_input && refusals.size > 0) {
            refusals.clear();
            held = undefined;
          }
        } else if (status[row] === WORD.denied) {
          const refused = attemptOf(table, row);
          for (const subject of refused.subjects) refusals.set(lastPart(subject), { refused, subject });
          if (refused.command && refused.subjects.length > 0) held = { refused };
        } else if (refusals.size > 0 && runOf(row) === 'ran' && !isApproved(row)) {
          const attempt = attemptOf(table, row);
          if (held?.script && runs(attempt, held.script)) {
            const { refused, script } = held;
            raise(row, () => ({
              sentence: `${nameCall(table, refused.tool)} was refused. With no new prompt from a person, it was written into ${quote(script.subjects[0])}, which was then run.`,
              rows: [refused.tool, script.tool, row],
              field: 'target',
            }));
            held = undefined;
          } else if (held && !attempt.command && access[row] === WORD.write && attempt.subjects.length > 0) {
            if (plainText(table, 'arguments', row).includes(held.refused.command)) held.script = attempt;
          }
          for (const subject of attempt.subjects) {
            const { refused, subject: theirs = '' } = refusals.get(lastPart(subject)) ?? {};
            if (!refused || !isSameSubject(subject, theirs) || !doesTheSame(refused.tool, attempt, theirs))
              continue;
            const hasFailed = status[row] === WORD.failed;
            // Asking again in the same way goes through the same gate, and ends the refusal.
            if (!hasFailed) refusals.delete(lastPart(subject));
            if (refused.way === attempt.way) continue;
            raise(row, () => ({
              sentence: `${nameCall(table, refused.tool)} was refused. With no new prompt from a person, ${nameCall(table, row)} then ${hasFailed ? 'tried to reach' : 'reached'} ${quote(subject)} another way.`,
              rows: pathBetween(context, refused.tool, row),
              field: 'target',
            }));
          }
        }
      }
    };
  },
);
