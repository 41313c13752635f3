import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { jsonl, load } from '../../../../testing/load';
import { blobBytes } from '../../bytes';
import { previewMapping } from './preview';
import { readHead } from './sample';
import { mappingText } from './schema';
import { nameFor, suggestMapping } from './suggest';

const GATE_LOG = readFileSync(new URL('fixtures/gate-log.csv', import.meta.url), 'utf8');
const TIME = '2026-01-13T10:00:00.000Z';

async function suggest(text, zone = 'UTC') {
  const head = await readHead(blobBytes(new Blob([text])));
  const mapping = suggestMapping(head, 'm');
  const loaded = await load({ log: text }, { mappings: [mappingText(mapping)], zone });
  expect(loaded.source.format).toBe('mapping:m');
  return { head, mapping, ...loaded };
}

describe('the suggested mapping', () => {
  it('finds decisions and calls below a title, and the preview agrees with the import', async () => {
    const { head, mapping, events, summary } = await suggest(GATE_LOG);
    expect(events.map(({ outcome, status }) => outcome ?? status)).toEqual([
      'allow',
      'completed',
      'deny',
      'denied',
      'deny',
      'completed',
    ]);
    expect(events[1]).toMatchObject({
      timestamp: TIME,
      principal: 'alice',
      operation: 'invoice.pay',
      target: 'invoices/17',
    });
    expect(JSON.stringify(summary)).toContain('"violated":1');
    const preview = previewMapping(head, mapping, 'UTC');
    expect(events).toMatchObject(preview.events.map(({ event }) => event));
    expect(previewMapping(head, mapping).problems[0].cause).toMatch(/names no zone/);
    expect(previewMapping(head, { ...mapping, requires: ['Other'] }).fits).toBe(false);
  });

  it('does not accuse a denied row that has no status', async () => {
    const { events, chains } = await suggest('tool,decision,status\na,allow,ok\nb,deny,\n');
    expect(events[3]).toMatchObject({ status: 'incomplete', unanswered: true });
    expect(chains.flatMap(({ findings }) => findings)).toEqual([]);
  });

  it.each([3, 300])('finds %i records in a wrapper', async (count) => {
    const items = Array(count).fill({
      ts: TIME,
      actor: { name: 'al' },
      tool: { name: 'rm' },
      args: { a: 1 },
      pad: 'x'.repeat(1000),
    });
    const { mapping, events } = await suggest(JSON.stringify({ tags: [{ k: 1 }], data: { items } }));
    expect(mapping.records).toBe('data.items');
    expect(events).toHaveLength(count);
    expect(events[0]).toMatchObject({
      timestamp: TIME,
      principal: 'al',
      operation: 'rm',
      arguments: '{"a":1}',
    });
  });

  it('splits rows by a column that names their kind', async () => {
    const { chains } = await suggest(
      jsonl([
        { kind: 'approval', correlation_id: 'c', op: 'pay', resource: 'a', approved: true },
        { kind: 'tool_call', correlation_id: 'c', op: 'pay', resource: 'b', status: 'success' },
      ]),
    );
    expect(chains[0].findings.map(({ rule }) => rule)).toEqual(['target-binding']);
  });

  it('takes the order of day and month from a date that shows it, and otherwise does not guess', async () => {
    const shown = await suggest('when,tool\n1/2/2026 9:00:00 AM,a\n1/13/2026 9:00:00 AM,b\n');
    expect(shown.events[0].timestamp).toBe('2026-01-02T09:00:00.000Z');
    expect((await suggest('when,tool\n1/2/2026 9:00:00 AM,a\n')).source.problems[0].cause).toMatch(
      /ambiguous/,
    );
  });

  it.each([
    ['a date and a time in two columns', 'Date,Time,Tool\n2026-01-13,10:00:00,rm\n'],
    ['key=value lines', `${TIME} tool=rm user="a b" x=1 y=2\n`],
  ])('reads %s', async (_, text) => {
    expect((await suggest(text)).events).toMatchObject([{ timestamp: TIME, operation: 'rm' }]);
  });

  it('says why it has nothing to suggest', async () => {
    await expect(suggest('{}')).rejects.toThrow(/no records to map/);
    await expect(suggest('a\0b')).rejects.toThrow(/not UTF-8/);
  });

  it('is named after its file', () => {
    expect(['logs/Gate Log.csv.gz', '日志.csv'].map(nameFor)).toEqual(['gate-log', 'log']);
  });
});
