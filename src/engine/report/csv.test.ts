import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { csvFile, csvLines } from './csv';

const readBack = (cell) => Papa.parse(csvLines([[cell, 'end']]), { delimiter: ',' }).data[0][0];

test.each(['=1+1', '+1', '-1+1', '@SUM(A1)', '\t=1', ' =1', '=1\n+2', '＝1', '-1\n=2'])(
  'the formula %j is neutralised',
  (cell) => expect(readBack(cell)).toBe(`'${cell}`),
);

test.each(['a=b', '-12.5', '-1e-07', 'say "hi", twice', 'two\nlines', '美咲'])(
  '%j is left as it is',
  (cell) => expect(readBack(cell)).toBe(cell),
);

test('a file has a byte-order mark, a neutralised header, and tells empty text from no value', () => {
  expect(csvFile(['=a', 'b', 'c', 'd'], [[-1, null, '', 'x;=1']])).toBe(
    `\uFEFF"'=a",b,c,d\r\n-1,,"","x;=1"\r\n`,
  );
});
