import type { Calls } from './calls';

const ESCAPE = /\\[nrt]/g;
const SIMPLE = /[\w-]{6,}/g;
/** ARNs, URLs and base64. */
const COMPOUND = /[\w:/.+=@-]{12,}/g;
const DIGIT = /\d/;

/** The words of a text that may be ids. One without a digit is more likely a word of the language. */
function eachId(text: string, visit: (id: string) => void): void {
  const plain = text.includes('\\') ? text.replace(ESCAPE, ' ') : text;
  for (const word of plain.match(SIMPLE) ?? []) if (DIGIT.test(word)) visit(word);
  for (const word of plain.match(COMPOUND) ?? []) {
    if (/[:/.+=@]/.test(word) && DIGIT.test(word)) visit(word.replace(/^[\w-]+=(?=[^=])|[.:]$/g, ''));
  }
}

export function addCall<K>(index: Map<K, number[]>, key: K, tool: number): void {
  const tools = index.get(key);
  if (!tools) index.set(key, [tool]);
  else if (tools.at(-1) !== tool) tools.push(tool);
}

/**
 * For each wanted id, the calls that show it in their arguments, or that return it without having been given it.
 * Calls that read logs are left out. `keyOf` gives an id's key if it is wanted.
 */
export function mentions<K>(
  calls: Calls,
  where: 'arguments' | 'output',
  keyOf: (id: string) => K | undefined,
): Map<K, number[]> {
  const index = new Map<K, number[]>();
  if (!calls.table.has(where)) return index;
  for (const tool of calls.rows) {
    let given: Set<string> | undefined;
    const isGiven = (id: string): boolean => {
      if (!given) {
        const ids = new Set<string>();
        eachId(calls.request(tool), (id) => ids.add(id));
        given = ids;
      }
      return given.has(id);
    };
    for (const row of calls.records(tool)) {
      const text = calls.table.text(where, row);
      if (!text) continue;
      eachId(text, (id) => {
        const key = keyOf(id);
        if (key !== undefined && !calls.isReader(tool) && (where === 'arguments' || !isGiven(id)))
          addCall(index, key, tool);
      });
    }
  }
  return index;
}
