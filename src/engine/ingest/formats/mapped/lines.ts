import { type JsonObject, tryParseJson } from '../../../model/json';
import { templateParts } from './paths';

/** The part of a line template that holds `key=value` pairs. Each key becomes a path. */
export const PAIRS = '*';

/** Splits on the first `=` only, since a value may end in one. */
const PAIR = /(?:^| )([^\s="]+)=(?:"([^"\\]*(?:\\.[^"\\]*)*)"|(\S*))/g;

function addPairs(text: string, record: JsonObject, wanted: ReadonlyMap<string, string> | undefined): void {
  PAIR.lastIndex = 0;
  for (let match = PAIR.exec(text); match; match = PAIR.exec(text)) {
    const key = wanted ? wanted.get(match[1]) : match[1];
    if (key === undefined) continue;
    const [quoted, bare] = [match[2], match[3]];
    // The first of a key stands: a later one may be text that a caller slipped into an unquoted value.
    record[key] ??= bare ?? (quoted.includes('\\') ? (tryParseJson(`"${quoted}"`) ?? quoted) : quoted);
  }
}

/**
 * Cuts a line at the fixed text of a template such as `{time} request {*}`. It gives nothing if the line differs.
 * Of the pairs it keeps only `keys`, if they are given.
 */
export function lineParser(
  template: string,
  keys?: readonly string[],
): (line: string) => JsonObject | undefined {
  const wanted = keys && new Map(keys.map((key) => [key, key]));
  const parts = templateParts(template.replaceAll('\t', ' ').trim());
  return (raw) => {
    const line = raw.replaceAll('\t', ' ').trim();
    let at = line.indexOf(parts[0]);
    if (at < 0) return undefined;
    at += parts[0].length;
    const record: JsonObject = {};
    for (let index = 1; index < parts.length; index += 2) {
      const after = parts[index + 1];
      while (line[at] === ' ') at++;
      const end = after === '' ? line.length : line.indexOf(after, at);
      if (end < 0) return undefined;
      if (parts[index] === PAIRS) addPairs(line.slice(at, end), record, wanted);
      else record[parts[index]] = line.slice(at, end).trim();
      at = end + after.length;
    }
    return record;
  };
}
