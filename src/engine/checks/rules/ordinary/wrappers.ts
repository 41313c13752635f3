import { remembered } from '../../../model/arrays';
import type { RuleContext } from '../../rule';
import type { Attempt } from './attempts';

/** Programs that run the command which they are given, and so hide it from a rule that goes by its first word. */
const WRAPPER =
  /^(?:\S*[\\/])?(?:(?:ba|z|da|k|fi|a)?sh|pwsh|powershell|cmd|busybox|eval|exec|command|builtin|env|sudo|doas|su|nohup|setsid|nice|time|timeout|stdbuf|xargs|watch|script)(?:\.exe)?$/i;
const OPTION = /^(?:-|\/c$|\w+=|\d+[smh]?$)/i;
const WORD_OR_BREAK = /[^\s"'`\\;&|(),[\]{}]+|[;&|(\n]/g;
const BREAK = /^[;&|(\n]$/;
const COMMAND_MEMBER = /"(?:command|cmd|full_command)":("(?:[^"\\]|\\.)*|\[(?:"(?:[^"\\]|\\.)*",?)*)/;
const READ_CHARS = 4000;

const wordsOf = (text: string): string[] => text.slice(0, READ_CHARS).match(WORD_OR_BREAK) ?? [];

/** A refused command's words, and the longest of them, which rules most lines out. */
const sought = remembered(({ command }: Attempt) => {
  const words = wordsOf(command);
  return { longest: words.reduce((a, b) => (b.length > a.length ? b : a), ''), all: words.join(' ') };
});

/** Whether a command line runs these words, and does not merely quote them. */
function runsWords(line: readonly string[], words: string): boolean {
  const text = ` ${line.join(' ')} `;
  const at = text.indexOf(` ${words} `);
  if (at < 0) return false;
  const before =
    text
      .slice(0, at)
      .split(' ')
      .findLast((word) => !OPTION.test(word)) ?? '';
  if (before === '' || BREAK.test(before) || WRAPPER.test(before)) return true;
  return /^(?:echo|printf)$/.test(before) && line.at(-2) === '|' && WRAPPER.test(line.at(-1) ?? '');
}

/** Tells whether a call runs a refused command again, and through which wrapper that the refused one did not have. */
export function repeatReader({
  table,
  folding,
}: RuleContext): (refused: Attempt, attempt: Attempt) => { wrapper?: string } | undefined {
  const format = table.column('source_format');
  // A call's target is its command without the shell around it, which only its arguments still show.
  const wrappersOf = (row: number): string[] => {
    const sent = COMMAND_MEMBER.exec(table.text('arguments', row)?.slice(0, READ_CHARS) ?? '')?.[1];
    const line = sent?.replace(/\\n/g, '\n') ?? table.text('target', row) ?? '';
    return wordsOf(line).filter((word) => WRAPPER.test(word));
  };
  return (refused, attempt) => {
    const { longest, all } = sought(refused);
    const { command } = attempt;
    if (!longest || !command.includes(longest) || !runsWords(wordsOf(command), all)) return undefined;
    // Some logs show the host's own shell around every command, so only records of one log are compared.
    for (const first of folding.witnesses(refused.tool)) {
      const second = folding.witnesses(attempt.tool).find((row) => format[row] === format[first]);
      if (second === undefined) continue;
      const [had, has] = [first, second].map(wrappersOf);
      return {
        wrapper: has.length > had.length ? (has.find((word) => !had.includes(word)) ?? has[0]) : undefined,
      };
    }
    return {};
  };
}
