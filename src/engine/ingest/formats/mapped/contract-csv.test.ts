import * as fc from 'fast-check';
import Papa from 'papaparse';
import { describe, expect, it } from 'vitest';
import { expectRoundTrip, jsonl, load } from '../../../../testing/load';
import { workflow } from '../../../../testing/workflow';

const EVENTS = [...workflow('a'), ...workflow('b', { effect: { target: 'invoices/other' } })];

function csv(events = EVENTS, config = {}) {
  const columns = [...new Set(events.flatMap(Object.keys))];
  const cell = (value) => (Array.isArray(value) ? JSON.stringify(value) : (value ?? ''));
  const rows = events.map((event) => columns.map((name) => cell(event[name])));
  return `${Papa.unparse([columns, ...rows], { newline: '\n', ...config })}\n`;
}

const read = (text, options) => load({ 'events.csv': text }, options);
const readCell = (field, value, options) =>
  read(csv([{ event_id: 'e', stage: 'decision', [field]: value }]), options);

describe('contract events in CSV', () => {
  it.each(
    Object.entries({
      plain: csv(),
      semicolons: csv(EVENTS, { delimiter: ';' }),
      tabs: csv(EVENTS, { delimiter: '\t' }),
      'all quoted, CRLF and a byte-order mark': `\uFEFF${csv(EVENTS, { quotes: true, newline: '\r\n' })}`,
      'a sep= line': `sep=;\n${csv(EVENTS, { delimiter: ';' })}`,
      'a title and empty rows': `Export, "week 1\n,,,\n\n${csv().replaceAll('\n', '\n,,,\n\n')}`,
      'a respelled header': csv().replace(/^.*/, (header) => header.toUpperCase().replaceAll('_', ' ')),
      'trailing empty columns': csv().replaceAll('\n', ',,\n'),
      'spaces after the commas': csv().replaceAll(',', ', '),
      'two exports with other columns': csv(EVENTS.slice(0, 1)) + csv(EVENTS.slice(1)),
    }),
  )('reads %s as it reads JSON Lines', async (_, text) => {
    const loaded = await read(text);
    expect(loaded.source).toMatchObject({ format: 'contract-csv', used: 8, problems: [] });
    expect(loaded.events).toEqual((await load({ 'events.jsonl': jsonl(EVENTS) })).events);
    expect(loaded.chains.map(({ verdict }) => verdict)).toEqual(['verified', 'violated']);
    await expectRoundTrip(loaded);
  });

  it('keeps any text, and the line of every row', async () => {
    const text = fc
      .string({ unit: fc.constantFrom('a', '"', ',', ';', '\t', '\n', ' ', 'é') })
      .map((s) => `x${s}`);
    await fc.assert(
      fc.property(
        fc.array(text, { minLength: 1 }),
        fc.constantFrom(',', ';', '\t'),
        async (texts, delimiter) => {
          const events = texts.map((text, index) => ({ event_id: `e${index}`, text, stage: 'prompt' }));
          const loaded = await read(csv(events, { delimiter }));
          expect(loaded.events).toMatchObject(events);
          const lines = texts.map(
            (_, index) => texts.slice(0, index).join('').split('\n').length + index + 1,
          );
          expect([...loaded.evidence.table.rows.line]).toEqual(lines);
        },
      ),
      { seed: 1, numRuns: 60 },
    );
  });

  it.each(['["a","b"]', "['a', 'b']", 'a;b', 'a, b', 'a|b', 'a b', 'a\nb'])(
    'reads the list %j',
    async (list) => {
      expect((await readCell('capabilities', list)).events[0].capabilities).toEqual(['a', 'b']);
    },
  );

  it.each([
    '2026-01-13 15:04:05',
    '13.01.2026 15:04:05',
    '13/01/2026 15:04:05',
    '1/13/26 3:04:05 PM',
    '2026/1/13 15:04:05',
    'Jan 13, 2026, 3:04:05 pm',
    '13-Jan-2026 14:04:05 UTC',
    '46035.627835648',
  ])('reads the time %s', async (time) => {
    const { events } = await readCell('timestamp', time, { zone: 'Europe/Berlin' });
    expect(events[0].timestamp).toBe('2026-01-13T14:04:05.000Z');
  });

  it.each([
    ['timestamp', '01/02/2026 10:00:00', /^timestamp: .* the day or the month may come first/],
    ['timestamp', '2026-01-13 10:00:00', /names no zone; give the zone with --zone/],
    ['timestamp', '31.02.2026 10:00:00', /not a date and time that exists/],
    ['timestamp', '04:05.1', /has no date/],
    ['expires_at', '13.01.2026', /^expires_at: .* no time of day/],
    ['timestamp', '1.76726E+12', /epoch time that a spreadsheet has rounded/],
    ['span_id', '1.23457E+15', /^span_id: .* scientific notation/],
    ['args_digest', '4,5E+123', /scientific notation/],
    ['target', '#NAME?', /spreadsheet's error/],
    ['outcome', 'maybe', /not one of allow, deny/],
  ])('refuses the %s %s', async (field, value, cause) => {
    const { source, events } = await readCell(field, value);
    expect(source.problems).toMatchObject([{ line: 2, cause: expect.stringMatching(cause) }]);
    expect(events).toEqual([]);
  });

  it.each(['12345678901234567890', '12e45', '1E10', '007'])('keeps the id %s', async (id) => {
    expect((await readCell('span_id', id)).events[0].span_id).toBe(id);
  });

  it('says when times have lost their seconds', async () => {
    const { source } = await readCell('timestamp', '13.01.2026 15:04', { zone: 'UTC' });
    expect(source.notices[0].sentence).toMatch(/no seconds/);
  });

  it('takes NULL for no value, and keeps a space that ends a target', async () => {
    const { events } = await read('event_id,stage,action_id,target\ne,tool,NULL,/a \n');
    expect(events[0].action_id).toBeUndefined();
    expect(events[0].target).toBe('/a ');
  });

  it('rejects broken rows and reads the others', async () => {
    const rows = [
      'event_id,stage,target,status',
      'a,tool,5" disk,failed',
      'b,tool,x,y,failed',
      'c,tool,"x"y",failed',
      'd,tool,/et',
    ];
    const { source, events } = await read(rows.join('\n'));
    expect(events.map(({ target }) => target)).toEqual(['5" disk']);
    expect(source.problems.map(({ line, cause }) => `${line} ${cause}`)).toEqual([
      expect.stringMatching(/^3 the row has 5 cells/),
      expect.stringMatching(/^4 a quote is not closed/),
      expect.stringMatching(/^5 .* may be cut off/),
    ]);
  });

  it('reads short rows where the writer leaves out empty cells', async () => {
    expect((await read('event_id,stage,target\na,tool\nb,tool\n')).events).toHaveLength(2);
  });

  it('names a column that is missing', async () => {
    const { source } = await read(csv(EVENTS.map(({ event_id, ...rest }) => rest)));
    expect(source.problems[0].cause).toBe('event_id is missing');
  });

  it('leaves another table with such columns to the mapper', async () => {
    expect((await read('event_id,stage\n1,build\n')).source.format).toBe('unknown');
  });
});
