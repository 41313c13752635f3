import { describeCall } from '../../calls/describe';
import { refusal } from './codex-output';
import type { Call, Outcome } from './ledger';

const RUNS_COMMAND = /\btools\.(?:exec_command|shell_command)\(/;
/** A command that is one string literal. One that the script puts together is not in its text. */
const LITERAL_COMMAND =
  /\btools\.(?:exec_command|shell_command)\(\s*\{[^{}]{0,400}?\b(?:cmd|command)["']?\s*:\s*("[^"\\]*(?:\\[\s\S][^"\\]*)*"|'[^'\\]*(?:\\[\s\S][^'\\]*)*'|`[^`\\]*(?:\\[\s\S][^`\\]*)*`)\s*[,}]/g;
const ESCAPES: Readonly<Record<string, string>> = { n: '\n', r: '\r', t: '\t', '\n': '' };

const ERROR = 'Script error:\n';

/** The refusal that ended a script, given its output. */
export function scriptRefusal(output: string): Outcome | undefined {
  const start = output.lastIndexOf(ERROR);
  return start < 0 ? undefined : refusal(output.slice(start + ERROR.length));
}

const unquoted = (literal: string): string =>
  literal
    .slice(1, -1)
    .replace(
      /\\(?:u([\da-fA-F]{4})|x([\da-fA-F]{2})|([\s\S]))/g,
      (_all, wide?: string, narrow?: string, char?: string) =>
        char === undefined
          ? String.fromCharCode(Number.parseInt(wide ?? narrow ?? '', 16))
          : (ESCAPES[char] ?? char),
    );

/**
 * Makes the commands that a script of code mode spells out its target. They do not become calls, since the text does
 * not show whether or how often each one ran.
 */
export function describeScript({ event, args }: Call): void {
  if (typeof args !== 'string' || !RUNS_COMMAND.test(args)) return;
  const commands = Array.from(args.matchAll(LITERAL_COMMAND), ([, literal]) => unquoted(literal));
  const { target, target_kind, access, privilege } = describeCall('', { command: commands.join('\n') });
  // The rest of the script may do anything, so it is never a mere read.
  Object.assign(event, {
    target,
    target_kind,
    access: access === 'write' ? access : undefined,
    privilege: privilege ?? 'execute',
  });
}
