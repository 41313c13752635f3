import type { EventTable } from '../model/table';
import { WORD } from '../model/words';

const PATCH_TOOL = /^(?:apply_patch|fileChange)$/;
const PATCHED_FILE = /^\*\*\* (?:Add|Update|Delete) File: (.+)$/gm;
const MOVED_TO = /\\n\*\*\* Move to: (.+?)\s*\\n/g;
/** A client turns these into underscores before it offers a tool to the model. */
const PUNCTUATION = /[ -/:-@[-^`{-~]/g;
const COMPARED_CHARS = 1000;

/** The files of a patch. One log has its text, another only its paths, and a command may hold it too. */
function patchedFiles(table: EventTable, row: number): string[] {
  const target = table.text('target', row) ?? '';
  if (table.column('target_kind')[row] === WORD.command)
    return target.includes('apply_patch')
      ? Array.from(target.matchAll(PATCHED_FILE), ([, path]) => path)
      : [];
  if (!target || !PATCH_TOOL.test(table.text('operation', row) ?? '')) return [];
  // A file that is moved is listed by its old name alone.
  const moved = Array.from((table.text('arguments', row) ?? '').matchAll(MOVED_TO), ([, path]) => path);
  return [target, ...table.list('other_targets', row).filter((path) => !moved.includes(path))];
}

/** Equal for records that ask for the same thing. The shell has another name in each log, so its name is left out. */
export function requestKey(table: EventTable, row: number): string {
  const files = patchedFiles(table, row).map((path) => path.trim().split(/[\\/]/).at(-1));
  if (files.length > 0) return `patch ${[...new Set(files)].sort().join('/')}`;
  const isShell = table.column('target_kind')[row] === WORD.command;
  const name = isShell ? '' : table.text('operation', row)?.replace(PUNCTUATION, '_');
  return `${table.column('args_digest')[row]} ${name}`;
}

/** Whether a host's record holds the answer that a server gave, however it wrapped and escaped it. */
export function holdsAnswer(table: EventTable, host: number, server: number): boolean {
  const [shown, given] = [host, server].map((row) =>
    (table.text('output', row) ?? '').slice(0, 4 * COMPARED_CHARS).replace(/\\[nrt]|[^\p{L}\p{N}]/gu, ''),
  );
  return shown.includes(given.slice(0, COMPARED_CHARS / 2));
}

/** Whether a record has enough in it for an equal one to be more than chance. */
export function isTelling(table: EventTable, row: number): boolean {
  return table.text('arguments', row) !== '{}' || (table.text('output', row)?.length ?? 0) >= 32;
}
