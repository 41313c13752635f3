import { generated, SCALE, timeParts, yardstick } from './measure';

export const MEGABYTES = 200 * SCALE;

/** A log for an importer to read. Each function gives about `bytes` of text, piece by piece. */
export interface Log {
  text(bytes: number): Iterable<string>;
  /** JSON Lines for the yardstick, if the log is not JSON Lines itself: the same records where there are any. */
  jsonLines?(bytes: number): Iterable<string>;
  /** Further arguments of `check`. */
  args?(): string[];
}

/** The pieces `piece(0)`, `piece(1)` and so on, until they make up this many bytes. */
export function* filling(bytes, piece, head = '', tail = '') {
  yield head;
  for (let index = 0, size = 0; size < bytes; index++) {
    const text = piece(index);
    size += text.length;
    yield text;
  }
  yield tail;
}

/** A `Log`'s text, from a function that gives line number `n`. */
export const linesOf = (line, header?) => (bytes) =>
  filling(bytes, (n) => `${line(n)}\n`, header && `${header}\n`);

async function measured(name, log: Log, megabytes) {
  const file = (ending, text) =>
    generated(`${name.replace(/\W+/g, '-')}-${megabytes}MB.${ending}`, text(megabytes * 1e6));
  const path = file('log', log.text);
  const parse = await yardstick(log.jsonLines ? file('jsonl', log.jsonLines) : path);
  return against(parse, [path, ...(log.args?.() ?? [])]);
}

/** The time of `check` with these arguments, and of its import, as multiples of `parse`. */
export function against(parse, args) {
  const { whole, reading } = timeParts(['check', ...args]);
  const figure = (ms) => `${(ms / 1000).toFixed(2)} s = ${(ms / parse).toFixed(1)} P`;
  return `import ${figure(reading)}; all of \`check\` ${figure(whole)}`;
}

/** Times each log against the yardstick. A tenth of the size shows how the time grows. */
export async function timeImporters(report, logs: Record<string, Log>) {
  for (const [name, log] of Object.entries(logs)) {
    report(`${name}, ${MEGABYTES} MB`, await measured(name, log, MEGABYTES), '3 P');
    report(`${name}, ${MEGABYTES / 10} MB`, await measured(name, log, MEGABYTES / 10));
  }
}
