import { expect, test } from 'vitest';
import { Head } from './head';

const headOf = (text, isWhole = true) => new Head(new TextEncoder().encode(text), isWhole);
const paths = (head) => head.records(['spans']).map(({ path }) => path);

test.each([
  ['a whole wrapper', '{"spans":[{"a":1}]}', true, ['spans']],
  ['one in a list', '[{"spans":[{"a":1}]}]', true, ['spans']],
  ['one that the head cuts', '{"a":1}\n{"spans":[{"a":1},{"a', false, ['', 'spans']],
  ['one that the file cuts', '{"spans":[{"a":1},{"a', true, ['spans']],
])('the records in %s are found', (_, text, isWhole, expected) => {
  expect(paths(headOf(text, isWhole))).toEqual(expected);
});

test("a wrapper's key deeper in a record costs no second framing", () => {
  const head = headOf('{"a":{"spans":[{}]}}\n{"a":{"spans":[{', false);
  expect(head.records(['spans'])).toBe(head.records());
});

test.each([
  ['{"a":1}\n\n{"a":2}\n', true],
  ['{"a":1}\nLOG:  statement: SELECT 1\n', false],
  ['{\n  traceId: 1\n}\n', false],
  ['', false],
])('that %j is all JSON is %s', (text, expected) => {
  expect(headOf(text).isAllJson).toBe(expected);
});
