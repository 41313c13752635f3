import type { Random } from '../../src/lab/random';

export const pick = (random: Random, items) => items[random.between(0, items.length - 1)];

/** As JSON text, since `JSON.stringify` cannot write some of them. */
// biome-ignore format: a table
const ODD_VALUES = [
  'null', 'true', 'false', '0', '-1', '0.5', '1e999', '-1e999', '1e21', '4294967296', '9007199254740993', '99999999999999999',
  '""', '" "', '"0"', '"__proto__"', '"constructor"', '"toString"', '"\\ud800"', '"\\u0000"', '"%"', '"http://["', '"{"', '"[null]"',
  '"0001-01-01T00:00:00+23:59"', '"9999-12-31T23:59:60Z"', '"2026-02-30T00:00:00Z"', `"${'a/'.repeat(9000)}"`,
  '[]', '[null]', '[[]]', '[{}]', '["a",1]', '{}', '{"length":1e9}', '{"toString":0,"valueOf":0}', '{"__proto__":{"polluted":1}}',
  `${'['.repeat(400)}${']'.repeat(400)}`, `${'{"a":'.repeat(600)}0${'}'.repeat(600)}`,
];
const ODD_KEYS = ['__proto__', 'constructor', 'toString', 'length', ''];
const ODD_MARKS = [...'"\'\\{}[](),:;=*&|$%\n\r\t \0\ufeff\u2028', '\r\n', '\n\n'];
const PLACE = '@@odd@@';

/** Every member and item in a value, as its holder and key. */
function places(holder, found = []) {
  for (const key of Object.keys(holder)) {
    found.push([holder, key]);
    if (typeof holder[key] === 'object' && holder[key] !== null) places(holder[key], found);
  }
  return found;
}

function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Changes one value. A string that itself holds JSON may be changed within. */
export function mutateValue(random: Random, documents): string[] {
  const all = places(documents);
  const [holder, key] = pick(random, all);
  const old = holder[key];
  const others = all.filter(([, name]) => name === key);
  const set = (value) => Reflect.set(holder, key, value);
  const copy = ([from, name]) => set(structuredClone(from[name]));
  const odd = () => set(PLACE);
  // biome-ignore format: a table
  pick(random, [
    odd, odd, odd, odd,
    // One change everywhere, so that ids still match.
    () => all.map(([from, name]) => from[name] === old && Reflect.set(from, name, PLACE)),
    () => others.map(([from]) => Reflect.set(from, key, PLACE)),
    () => others.map(([from]) => Array.isArray(from) || delete from[key]),
    () => (Array.isArray(holder) ? holder.splice(Number(key), 1) : delete holder[key]),
    () => (Array.isArray(holder) ? holder.push(old) : set([old, old])),
    () => Array.isArray(holder) ? holder.reverse() : Object.defineProperty(holder, pick(random, ODD_KEYS), { value: old, enumerable: true, writable: true, configurable: true }),
    () => copy(pick(random, all)),
    () => copy(pick(random, others)),
    () => set(typeof old === 'string' ? mutateText(random, old) : JSON.stringify(old)),
  ])();
  const value = pick(random, ODD_VALUES);
  return documents.map((document) => `${JSON.stringify(document)}`.replaceAll(`"${PLACE}"`, () => value));
}

/** JSON as a whole, or at the end of lines. Other text has a word changed instead. */
function mutateJson(random, text) {
  const whole = parsed(text);
  if (whole !== undefined) return mutateValue(random, [whole]).join('\n');
  const lines = text.split('\n').map((line) => {
    const start = line.indexOf('{');
    return { line, start, value: start < 0 ? undefined : parsed(line.slice(start)) };
  });
  const values = lines.flatMap(({ value }) => value ?? []);
  if (values.length === 0) return mutateWord(random, text);
  const changed = mutateValue(random, values);
  return lines
    .map(({ line, start, value }) => (value ? line.slice(0, start) + (changed.shift() ?? '') : line))
    .join('\n');
}

function mutateWord(random, text) {
  const words = text.split(/([\w.-]+)/);
  const at = random.between(0, words.length - 1);
  const odd = pick(random, ODD_VALUES).replace(/^"|"$/g, '');
  words[at] = pick(random, [odd, odd, pick(random, words), '', words[at] + pick(random, ODD_MARKS)]);
  return words.join('');
}

function mutateLines(random, text) {
  const lines = text.split('\n');
  const at = () => random.between(0, lines.length - 1);
  return pick(random, [
    () => lines.toSpliced(at(), 1),
    () => lines.toSpliced(at(), 0, lines[at()]),
    () => lines.toSpliced(at(), 0, ...lines.splice(at(), 1)),
    () => lines.slice(at()),
    () => [...lines, ...lines],
    () => random.shuffled(lines),
  ])().join('\n');
}

export function mutateText(random: Random, text: string): string {
  return pick(random, [mutateJson, mutateJson, mutateJson, mutateJson, mutateWord, mutateLines])(
    random,
    text,
  );
}

export function mutateBytes(random: Random, bytes: Buffer): Buffer {
  // Zip and Parquet keep their tables at the end.
  const at = random.between(pick(random, [0, 0, Math.max(0, bytes.length - 300)]), bytes.length);
  const put = (part, over) =>
    Buffer.concat([bytes.subarray(0, at), Buffer.from(part), bytes.subarray(at + over)]);
  return pick(random, [
    () => bytes.subarray(0, at),
    () => put([random.between(0, 255)], 1),
    () => put([bytes[at] ^ (1 << random.between(0, 7))], 1),
    () => put([255, 255, 255, 127], 4),
    () => put(pick(random, ODD_MARKS), 0),
    () => put([], random.between(1, 40)),
    () => put(bytes.subarray(random.between(0, at), at), 0),
  ])();
}

/** One to four changes, mostly of the kind that leaves a record well formed and so reaches its reader. */
export function mutate(random: Random, seed: Buffer | string): Buffer {
  let text = `${seed}`;
  for (let left = random.between(1, 4); left > 0; left--) text = mutateText(random, text);
  return random.between(0, 5) === 0 ? mutateBytes(random, Buffer.from(text)) : Buffer.from(text);
}
