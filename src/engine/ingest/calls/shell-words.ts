/** One program of a command line, without its quoting. */
export interface SimpleCommand {
  readonly words: string[];
  /** Its output is redirected into a file. */
  writesFile: boolean;
}

const TOKEN =
  /(?:[^\s'"\\;&|<>()`]+|'[^']*'|"[^"\\]*(?:\\[\s\S][^"\\]*)*"|\\[^\n])+|\\\n|<<<|<<-?|[<>]&[\d-]*|&?>[>|]?|[\n;&|<()`]/g;
const QUOTED = /'([^']*)'|"([^"\\]*(?:\\[\s\S][^"\\]*)*)"|\\(.)/g;
const PLAIN_WORD = /^[\w@%+=:,./-]+$/;
const SHELL =
  /^(?:(?:.*\/bin\/)?(?:ba|z|da|k|fi|a)?sh|(?:.*[\\/])?(?:pwsh|powershell|(?:pwsh|powershell|cmd|bash)\.exe))$/i;
const SHELL_OPTION = /^(?:-[il]+|--login|--noprofile|--norc|-noprofile|-nologo|-noninteractive|\/[ds])$/i;
const RUNS_SCRIPT = /^(?:-[il]*c[il]*|-command|\/c)$/i;
const MAY_BE_WRAPPED = /^(?:\S*|["'][^"']*)(?:sh|shell|\.exe)["']? +[-/]/i;

function unquote(word: string): string {
  if (!/['"\\]/.test(word)) return word;
  return word.replace(
    QUOTED,
    (_all, single?: string, double?: string, escaped?: string) =>
      single ?? escaped ?? (double ?? '').replace(/\\([$`"\\])/g, '$1'),
  );
}

/** Where the here-document that starts at `from` ends. Its lines are data, and not commands. */
function endOfDocument(line: string, from: number, tag: string): number {
  for (let at = from; at < line.length;) {
    const end = line.indexOf('\n', at);
    if (end < 0) break;
    if (line.slice(at, end).trim() === tag) return end;
    at = end + 1;
  }
  return line.length;
}

/** Splits a command line into its programs. It serves to classify a call, and expands nothing. */
export function simpleCommands(line: string): SimpleCommand[] {
  let current: SimpleCommand = { words: [], writesFile: false };
  const commands = [current];
  let redirect = '';
  let tag: string | undefined;
  TOKEN.lastIndex = 0;
  for (let match = TOKEN.exec(line); match; match = TOKEN.exec(line)) {
    const token = match[0];
    if (token.length === 1 && '\n;&|()`'.includes(token)) {
      if (token === '\n' && tag !== undefined) {
        TOKEN.lastIndex = endOfDocument(line, TOKEN.lastIndex, tag);
        tag = undefined;
      }
      if (current.words.length > 0) {
        current = { words: [], writesFile: false };
        commands.push(current);
      }
    } else if ('<>&'.includes(token[0])) redirect = /&[\d-]/.test(token) ? '' : token;
    else if (token[0] === '#') {
      const end = line.indexOf('\n', match.index);
      TOKEN.lastIndex = end < 0 ? line.length : end;
    } else if (redirect) {
      if (redirect === '<<' || redirect === '<<-') tag = unquote(token);
      else if (redirect.includes('>') && !/^\/dev\/(?:null|std|tty)/.test(token)) current.writesFile = true;
      redirect = '';
    } else if (token !== '\\\n') current.words.push(unquote(token));
  }
  return commands;
}

/** The script, if these words do nothing but hand one to a shell. */
export function wrappedScript(words: readonly string[]): string | undefined {
  const last = words.length - 1;
  if (last < 2 || !RUNS_SCRIPT.test(words[last - 1]) || !SHELL.test(words[0])) return undefined;
  return words.slice(1, -2).every((word) => SHELL_OPTION.test(word)) ? words[last] : undefined;
}

/** A command as the model wrote it: `["/bin/zsh", "-lc", "ls"]` and `/bin/zsh -lc ls` are both `ls`. */
export function unwrapShell(command: string | readonly string[]): string {
  if (typeof command !== 'string') {
    const script = wrappedScript(command);
    if (script !== undefined) return unwrapShell(script);
    return command
      .map((word) => (PLAIN_WORD.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`))
      .join(' ');
  }
  const line = command.trim();
  if (!MAY_BE_WRAPPED.test(line)) return line;
  // An operator or a redirection outside the script is part of what ran, so such a line is not only a wrapper.
  const tokens = line.match(TOKEN) ?? [];
  const script = tokens.some((token) => /^[\n;&|<>()`]/.test(token))
    ? undefined
    : wrappedScript(tokens.map(unquote));
  return script === undefined ? line : unwrapShell(script);
}
