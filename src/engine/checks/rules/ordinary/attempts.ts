import type { EventTable } from '../../../model/table';
import { WORD } from '../../../model/words';

const LEADING_CD = /^(?:cd [^;&|\n]{1,300}(?:&&|;) *)+/;
const ONLY_NAMES =
  /^(?:ls|stat|test|\[+|echo|printf|find|touch|chmod|rm|wc|du|file|git (?!show|diff))(?:\s|\b)/;
const ONLY_READS =
  /^(?:cat|head|tail|grep|rg|diff|wc|ls|echo|git|python[\d.]*|pytest|node|npx|npm|ruff|sed(?!.* -(?:\w*i|-in-place)))\s/;
const MOST_WORDS = 64;

export interface Attempt {
  readonly tool: number;
  /** The tool, and for a command its program. */
  readonly way: string;
  /** The paths, hosts and names that it is aimed at. */
  readonly subjects: readonly string[];
  readonly command: string;
}

const bare = (word: string): string => word.replace(/^(?:https?:\/\/|\.\/|~\/|@)/, '').replace(/\/\*?$/, '');
export const lastPart = (subject: string): string => subject.slice(subject.lastIndexOf('/') + 1);

export function attemptOf(table: EventTable, tool: number): Attempt {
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
export const isSameSubject = (a: string, b: string): boolean =>
  a === b || a.endsWith(`/${b}`) || b.endsWith(`/${a}`);

export function runs({ command }: Attempt, script: Attempt): boolean {
  const started = command
    .slice(0, 4000)
    .matchAll(/(?:^|[;&|] *)(?:(?:(?:ba|z)?sh|source|python3?|node) +|(?=\.?\/))([^\s;&|]+)/g);
  return [...started].some(([, path]) => isSameSubject(bare(path), script.subjects[0]));
}

/** Whether a command line reads or writes a file, and does not just name it beside a read or a write of another. */
export function touches(command: string, subject: string, access: 'read' | 'write'): boolean {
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
