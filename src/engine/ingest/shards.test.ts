import { readdirSync, readFileSync } from 'node:fs';
import { inspect } from 'node:util';
import { expect, test, vi } from 'vitest';
import { load } from '../../testing/load';
import { hasSamples, samplePath } from '../../testing/shared';
import { agentSpan, otlpTraces, span, toolSpan } from '../../testing/spans';
import { contractEvents } from '../views/events';
import { shardsFor } from './shards';

vi.mock('./shards', { spy: true });

async function readIn(count, content) {
  shardsFor.mockReturnValueOnce(Array.from({ length: count }, (_, index) => ({ index, count })));
  const { source, evidence, chains } = await load({ log: content });
  shardsFor.mockReset();
  const byId = (a, b) => (a.id < b.id ? -1 : 1);
  return { source, events: [...contractEvents(evidence.table)], chains: chains.toSorted(byId) };
}

async function expectAlike(content) {
  const whole = await readIn(1, content);
  for (const count of [2, 3]) expect(await readIn(count, content)).toEqual(whole);
  return whole;
}

const inTrace = (n, spans) => spans.map((one) => ({ ...one, traceId: `${n + 1}`.padStart(32, 'a') }));
const traces = (spansOf) => Array.from({ length: 12 }, (_, n) => inTrace(n, spansOf(n))).flat();

test('spans of interleaved traces, with bad and lossy ones, read the same in shards', async () => {
  const spans = traces((n) => [
    toolSpan(2, 1, [`call-${n}`, 'write_file', { path: `/${n}` }], {}, { droppedAttributesCount: n % 2 }),
    { ...span(3, 1, 'nameless'), spanId: n % 3 ? undefined : 'ab' },
    agentSpan(1),
  ]).sort((a, b) => a.name.localeCompare(b.name));
  const { source, events } = await expectAlike(`${otlpTraces(spans)}\n{"cut\n`);
  expect(events).toHaveLength(12);
  expect([source.records, source.rejected, source.notices.length]).toEqual([37, 9, 1]);
});

test.each([
  ['one', 0],
  ['none', 1],
])(
  "with %s of the traces an agent's, the file gets %i notices that it holds no agent",
  async (which, count) => {
    const spans = traces((n) => [n === 0 && which === 'one' ? agentSpan(1) : span(1, undefined, 'GET')]);
    const { source } = await expectAlike(otlpTraces(spans));
    expect(source.notices).toHaveLength(count);
  },
);

test('interleaved PostgreSQL transactions read the same in shards', async () => {
  const lines = ['BEGIN', 'DELETE FROM orders', 'END'].flatMap((sql) =>
    Array.from({ length: 8 }, (_, pid) => {
      const statement = sql === 'END' && pid % 2 ? 'ROLLBACK' : sql;
      return `2026-01-01 10:00:00.000 UTC [${pid + 1}] LOG:  statement: ${statement}\n`;
    }),
  );
  const { events } = await expectAlike(`${lines.join('')}no level\n`);
  expect(events.filter(({ result }) => result === 'refused')).toHaveLength(4);
});

test.skipIf(!hasSamples)('every telemetry and effect sample reads the same in shards', async () => {
  const paths = ['otel', 'effects'].flatMap((folder) =>
    readdirSync(samplePath(folder), { recursive: true })
      .filter((name) => /\.(?:jsonl?|log|csv|txt)$/.test(name))
      .map((name) => samplePath(`${folder}/${name}`)),
  );
  expect(paths.length).toBeGreaterThan(10);
  for (const path of paths) await expectAlike(readFileSync(path));
});

test.each([
  ['one large file', 200, 200, 2, 2],
  ['one large file and many threads', 200, 200, 8, 4],
  ['one of many files', 20, 200, 8, 1],
  ['a small file', 1, 1, 8, 1],
])('%s gets its share of the threads', (_name, size, total, threads, count) => {
  expect(shardsFor(size * 1e6, total * 1e6, threads)).toHaveLength(count);
});

test('printed spans, with cut and mixed ones among them, read the same in shards', async () => {
  const printed = (n) =>
    inspect({
      instrumentationScope: { name: 'app' },
      traceId: `${n + 1}`.padStart(32, 'a'),
      name: 'execute_tool pay',
      id: `${n + 1}`.padStart(16, 'b'),
      timestamp: 1790845200000000,
      attributes: { 'gen_ai.tool.name': 'pay' },
    });
  const blocks = Array.from({ length: 12 }, (_, n) => {
    if (n % 4 === 1) return printed(n).slice(0, -20);
    return n % 4 === 2
      ? printed(n).replace('\n  id:', `\n  traceId: '${'c'.repeat(32)}',\n  id:`)
      : printed(n);
  });
  const { source, events } = await expectAlike(blocks.join('\n'));
  expect([source.format, source.records, source.rejected, events.length]).toEqual([
    'otel-js-console',
    12,
    6,
    6,
  ]);
});
