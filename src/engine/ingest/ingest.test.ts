import { createHash } from 'node:crypto';
import * as fc from 'fast-check';
import { gzipSync, strToU8, zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { jsonl, load } from '../../testing/load';
import { workflow } from '../../testing/workflow';
import { FIELD_NAMES } from '../model/contract';
import { contractEvents, jsonLines } from '../views/events';
import { CHUNK_BYTES } from './bytes';
import { Evidence, tableOf } from './evidence';
import { blobHost } from './host';

const events = [
  ...workflow('a', { all: { note: 'æ "q"', nested: { list: [1, { x: '}' }] } } }),
  ...workflow('b', { effect: { target: 'ü' } }),
];
const clean = jsonl(events);
const respelt = (change) => jsonl(events.map((event) => ({ ...event, ...change(event) })));
const pretty = (indent) => events.map((event) => JSON.stringify(event, null, indent));
const lines = clean.trim().split('\n');

describe('a file as people save it gives the same events', () => {
  test.each([
    ['a byte-order mark and CRLF', `\uFEFF${clean.replaceAll('\n', '\r\n')}`],
    ['CR alone', clean.replaceAll('\n', '\r')],
    ['blank and indented lines, and no last line end', `\n\n  ${lines.join('\n \n\t')}`],
    ['an array on one line', JSON.stringify(events)],
    ['an indented array', JSON.stringify(events, null, 2)],
    ['concatenated objects', pretty(2).join('\n')],
    ['objects with nothing between them', lines.join('')],
    ['gzip', gzipSync(strToU8(clean))],
    [
      'gzip in two members',
      Buffer.concat(
        [lines.slice(0, 3), lines.slice(3)].map((part) => gzipSync(strToU8(`${part.join('\n')}\n`))),
      ),
    ],
    ['a zip', zipSync({ 'logs/a': strToU8(clean), '__MACOSX/._a': strToU8('x') })],
    ['another letter case', respelt(({ stage }) => ({ stage: stage.toUpperCase() }))],
    [
      'a space and an offset in the time',
      respelt(({ timestamp }) => ({ timestamp: timestamp.replace('T00', ' 02').replace('Z', '+02:00') })),
    ],
    ['epoch seconds', respelt(({ timestamp }) => ({ timestamp: Date.parse(timestamp) / 1000 }))],
    ['epoch milliseconds', respelt(({ timestamp }) => ({ timestamp: Date.parse(timestamp) }))],
    ['epoch nanoseconds', respelt(({ timestamp }) => ({ timestamp: `${Date.parse(timestamp)}000000` }))],
    ['escaped text', clean.replaceAll('æ', '\\u00e6').replaceAll('invoices/', 'invoices\\/')],
    [
      "a container runtime's prefix",
      lines.map((line) => `2026-01-01T00:00:00.1Z stdout F ${line}\n`).join(''),
    ],
  ])('%s', async (_name, content) => {
    const loaded = await load({ 'named.txt': content });
    expect(loaded.sources).toMatchObject([
      { format: 'contract', records: 8, events: 8, rejected: 0, error: undefined },
    ]);
    expect(loaded.events).toEqual((await load({ clean })).events);
  });
});

describe('a bad record is rejected with its line and cause, and the rest loads', () => {
  const withLine = (bad) => [...lines.slice(0, 2), bad, ...lines.slice(2)].join('\n');
  test.each([
    ['{"event_id":"x","stage":"too', /cut off/],
    ['{"event_id":"x","stage":', /cut off/],
    ['{"event_id":"x",', /cut off/],
    ['{"event_id":"x","capabilities":[', /cut off/],
    ['{"event_id":"x",,"stage":"tool"}', /not valid JSON/],
    ['Exported on Monday', /not a JSON object/],
    ['{"event_id":"x","stage":"plan"}', /stage is "plan", not one of prompt/],
    ['{"stage":"tool"}', /event_id is missing/],
    ['{"event_id":"x","stage":"tool","schema_version":"2"}', /schema_version/],
    ['{"event_id":"x","stage":"tool","timestamp":"2026-02-30T00:00:00Z"}', /neither/],
    ['{"event_id":"x","stage":"tool","timestamp":"2026-01-01 00:00:00"}', /no UTC offset/],
    ['{"event_id":"x","stage":"tool","capabilities":"pay"}', /capabilities is "pay"/],
    [`{"event_id":"x","stage":"tool","deep":${'['.repeat(100_000)}${']'.repeat(100_000)}}`, /nested deeper/],
  ])('%#', async (bad, cause) => {
    const { source } = await load({ log: withLine(bad) });
    expect(source).toMatchObject({
      events: 8,
      rejected: 1,
      problems: [{ line: 3, cause: expect.stringMatching(cause) }],
    });
  });

  test('in concatenated objects and in an array', async () => {
    const blocks = pretty(2).map((block, index) => (index === 2 ? block.slice(0, 90) : block));
    const array = `[\n${blocks.join(',\n').replace(/^/gm, '  ')}\n]`;
    for (const log of [blocks.join('\n'), array, JSON.stringify(events).slice(0, -40)]) {
      expect((await load({ log })).source).toMatchObject({ events: 7, rejected: 1 });
    }
  });

  test('text that is not UTF-8 says so', async () => {
    const latin = await load({ log: Buffer.from(clean, 'latin1') });
    expect(latin.source).toMatchObject({ events: 3, rejected: 5 });
    expect(latin.source.problems.every(({ cause }) => cause.includes('UTF-8'))).toBe(true);
    expect((await load({ log: Buffer.from(`\uFEFF${clean}`, 'utf16le') })).source.error).toMatch(/not UTF-8/);
  });

  test('binary OTLP is named, and other binary files are not taken for it', async () => {
    const error = async (text) => (await load({ log: Buffer.from(text, 'latin1') })).source.error;
    expect(await error('\n\xa5\x01\n\x1d\n\x1b\n\fservice.name\x12\x0b\n\tbilling\0')).toMatch(/OTLP\/JSON/);
    expect(await error('\n\xa5\x01 service.name\0')).toMatch(/not UTF-8/);
  });

  test.each([
    ['{"log":"a line\\n","stream":"stdout"}', /jq -r \.log/],
    ['{"log":"a line"}', /no known format/],
    ['web-1  | {"a":1}', /text before their JSON/],
    ['web-1  | a line', /no records of a known format|no readable record/],
  ])('the unread line %s is put down to %s', async (log, cause) => {
    expect((await load({ log: `${log}\n` })).source.error).toMatch(cause);
  });

  test('a file that is not understood says why, and the others load', async () => {
    const { sources } = await load({
      a: '{"x":1}',
      b: '',
      c: clean,
      d: gzipSync(strToU8(clean)).slice(0, 30),
    });
    expect(sources.map(({ error }) => error)).toEqual([
      expect.stringMatching(/no known format/),
      'the file is empty',
      undefined,
      expect.stringMatching(/gzip/),
    ]);
  });
});

test("a producer's own field may have the name of an import field", async () => {
  const own = {
    arguments: { amount: 5 },
    output: ['ok'],
    pending: false,
    witness: 'bob',
    ended_at: 'soon',
    witnesses: 2,
  };
  const { source, events, summary } = await load({ log: jsonl(workflow('a', { tool: own })) });
  expect([source.problems, summary.verified]).toEqual([[], 1]);
  expect(JSON.parse([...jsonLines(events)][2])).toMatchObject(own);
});

test("a producer's own field may have the name of another stage's", async () => {
  const own = {
    prompt: { target: { model: 'm' } },
    decision: { status: 'approved', result: true },
    tool: { result: { ok: 1 }, outcome: 'success' },
    effect: { status: 200, origin: 'https://app.test' },
  };
  const { source, events, summary } = await load({ log: jsonl(workflow('a', own)) });
  expect([source.problems, summary.verified]).toEqual([[], 1]);
  expect([...jsonLines(events)].map((line) => JSON.parse(line))).toMatchObject(Object.values(own));
  const misfit = { tool: { stage: 'TOOL', status: 200 }, effect: { result: { ok: 1 } } };
  expect((await load({ log: jsonl(workflow('a', misfit)) })).source.rejected).toBe(2);
});

test('large ids and nanoseconds stay exact', async () => {
  const { events } = await load({
    log: '{"event_id":9007199254740993,"stage":"tool","timestamp":1767225600123456789}',
  });
  expect(events).toMatchObject([
    { event_id: '9007199254740993', timestamp: '2026-01-01T00:00:00.123456789Z' },
  ]);
});

test('slices of a large file keep every record, line and byte range', async () => {
  const many = Array.from({ length: 8000 }, (_, index) => workflow(`${index}`)).flat();
  for (const [text, step] of [
    [jsonl(many), () => 1],
    [
      many.map((event) => JSON.stringify(event, null, 1)).join('\r\n'),
      (event) => JSON.stringify(event, null, 1).split('\n').length,
    ],
  ]) {
    expect(text.length).toBeGreaterThan(2 * CHUNK_BYTES);
    const evidence = new Evidence(blobHost);
    await evidence.add([{ name: 'log', handle: new Blob([text]) }]);
    const { table } = evidence;
    expect(table.sources[0]).toMatchObject({ records: many.length, rejected: 0 });
    expect(table.ref(many.length - 1).line).toBe(
      many.slice(0, -1).reduce((line, event) => line + step(event), 1),
    );
    expect(JSON.parse(await evidence.raw(1, table.ref(20_001)))).toEqual(many[20_001]);
  }
});

test('files can be added, cancelled, removed and hashed, in any order', async () => {
  const input = (name, part) => ({ name, handle: new Blob([jsonl(part)]) });
  const evidence = new Evidence(blobHost);
  await evidence.add([input('z', events.slice(4))]);
  await expect(evidence.add([input('c', events)], { signal: AbortSignal.abort() })).rejects.toThrow();
  const [, extra] = await evidence.add([input('a', events.slice(0, 4)), input('m', workflow('m'))]);
  evidence.remove(extra.id);
  await evidence.hash();
  expect([...contractEvents(evidence.table)]).toEqual((await load({ clean })).events);
  expect(evidence.table.sources.map(({ name }) => name)).toEqual(['a', 'z']);
  expect(evidence.table.sources[1].sha256).toBe(
    createHash('sha256')
      .update(jsonl(events.slice(4)))
      .digest('hex'),
  );
});

test('the byte scanner and the schema agree on every record', async () => {
  const value = fc.oneof(
    fc.string({ unit: 'binary', maxLength: 12 }),
    fc.constantFrom(
      'tool',
      'allow',
      'read',
      'Deny',
      '1',
      '',
      '2026-01-01T00:00:00.5+01:00',
      1767225600,
      0,
      7,
      -1,
      1.5,
      true,
      false,
      null,
    ),
    fc.array(fc.string({ maxLength: 3 }), { maxLength: 3 }),
    fc
      .jsonValue({ maxDepth: 1 })
      .filter((value) => !/\d{10}|-0\b/.test(JSON.stringify(value) + (Object.is(value, -0) ? '-0' : ''))),
  );
  const record = fc
    .dictionary(fc.constantFrom(...FIELD_NAMES.slice(3), 'Target', 'other', 'é', 'extra'), value, {
      maxKeys: 3,
    })
    .map((fields) => JSON.parse(JSON.stringify({ stage: 'tool', ...fields })));
  const property = fc.property(
    fc.array(record, { maxLength: 30 }),
    fc.constantFrom(0, 1),
    async (records, indent) => {
      const all = [...records, {}].map((record, index) => ({
        event_id: `${index}`,
        stage: 'tool',
        component: 'c',
        ...record,
      }));
      const scanned = await load({
        log: `${all.map((record) => JSON.stringify(record, null, indent)).join('\n')}${' '.repeat(64)}`,
      });
      const parsed = tableOf(all);
      expect(scanned.source.problems.map(({ cause }) => cause)).toEqual(
        parsed.sources[0].problems.map(({ cause }) => cause),
      );
      expect(scanned.events).toEqual([...contractEvents(parsed)]);
    },
  );
  await fc.assert(property, { seed: 3, numRuns: 300 });
});
