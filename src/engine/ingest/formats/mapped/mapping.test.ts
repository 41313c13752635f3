import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { expectRoundTrip, jsonl, load } from '../../../../testing/load';
import { workflow } from '../../../../testing/workflow';
import { describeCall } from '../../calls/describe';
import { parseMapping } from './schema';

const fixture = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url), 'utf8');
const mapping = (changes = {}, fields = {}) =>
  JSON.stringify({
    tracebind_mapping: 1,
    name: 'm',
    input: 'json',
    requires: ['op'],
    events: [{ stage: 'tool', fields: { operation: 'op', ...fields } }],
    ...changes,
  });
const read = (text, ...mappings) => load({ log: text }, { mappings });

describe('a version 1 mapping', () => {
  it('makes a linked decision and call of each row', async () => {
    const loaded = await read(fixture('gate-log.csv'), fixture('mapping-v1.json'));
    expect(loaded.source).toMatchObject({ format: 'mapping:gate-log', used: 3, rejected: 0, events: 6 });
    expect([...loaded.evidence.table.rows.line]).toEqual([4, 4, 5, 5, 7, 7]);
    expect(loaded.events[1]).toMatchObject({
      stage: 'tool',
      timestamp: '2026-01-13T09:00:00.000Z',
      target: 'erp/invoices/17',
      status: 'completed',
      vocabulary: 'mapped',
      parent_id: loaded.events[0].span_id,
      details: { note: 'paid; on time' },
    });
    expect(loaded.chains.flatMap(({ findings }) => findings.map(({ rule }) => rule))).toEqual([
      'approval-binding',
    ]);
    await expectRoundTrip(loaded);
  });

  it('finds columns whatever their case and spacing, and keeps identical rows apart', async () => {
    const row = '13.01.2026 10:00:00\tpay\tAPPROVED\tok\n';
    const { chains, source } = await read(
      ` TIME \ttool\tdecision\tstatus\n${row}${row}`,
      fixture('mapping-v1.json'),
    );
    expect(source.notices[0].sentence).toMatch(/header lacks: “User”, “Resource”, “Note”/);
    expect(chains.map(({ counts }) => counts)).toMatchObject(Array(2).fill({ decision: 1, tool: 1 }));
  });
});

describe('mapping JSON', () => {
  it('follows dotted keys, indexes and JSON in strings, and keeps long ids exact', async () => {
    const fields = {
      principal: 'a.b.c',
      target: 'list.1.x',
      text: 'raw.q',
      call_id: 'id',
      output: 'constructor',
    };
    const text =
      '{"op":"x","a.b":{"c":"al"},"list":[{},{"x":"t"}],"raw":"{\\"q\\":7}","id":12345678901234567891}';
    const [event] = (await read(text, mapping({}, fields))).events;
    expect(event).toMatchObject({ principal: 'al', target: 't', text: '7', call_id: '12345678901234567891' });
    expect(event.output).toBeUndefined();
  });

  it('gives nested records their own lines', async () => {
    const loaded = await read(
      '{"data":{"calls":[\n{"op":"a"},\n{"op":"b"}]}}\n{"data":{"op":"outside"}}',
      mapping({ records: 'data.calls' }),
    );
    expect([...loaded.evidence.table.rows.line]).toEqual([2, 3]);
  });

  it('reads an outer member that stands after the list', async () => {
    const text = jsonl([{ calls: [{ op: 'a' }, { op: 'b' }], user: 'al' }]);
    const { events } = await read(text, mapping({ records: 'calls' }, { principal: '../user' }));
    expect(events.map(({ principal }) => principal)).toEqual(['al', 'al']);
  });

  it('accounts for every record', async () => {
    const text = jsonl([{ op: 'a', s: 'failed' }, { op: 'ping' }, { msg: 'up' }, { op: 'b', s: 'odd' }]);
    const { source } = await read(text, mapping({ where: [{ path: 'op', not: 'ping' }] }, { status: 's' }));
    expect(source.ignored).toEqual({
      'not selected by the mapping': 1,
      'no event of the mapping applies': 1,
    });
    expect(source.problems).toMatchObject([
      { line: 4, cause: expect.stringMatching(/^status: “odd” is not one of/) },
    ]);
  });

  it('digests arguments as other readers do, and withholds cut ones', async () => {
    const text = jsonl([
      { op: 'a', args: '{"b":1,"a":2}' },
      { op: 'a', args: '{"b":1,' },
    ]);
    const { events } = await read(text, mapping({}, { arguments: 'args' }));
    expect(events[0].args_digest).toBe(describeCall('a', { a: 2, b: 1 }).args_digest);
    expect(events[1]).toMatchObject({ withheld: ['args_digest'] });
    expect(events[1].args_digest).toBeUndefined();
  });

  it.each([
    ['invoices/a', 'mapped', 'verified'],
    ['invoices/b', 'mapped', 'violated'],
    ['invoices/b', 'own', 'unverifiable'],
  ])('judges an effect on %s in the vocabulary %s as %s', async (target, vocabulary, verdict) => {
    const events = [{ stage: 'effect', fields: { operation: 'op', target: 'on', parent_id: 'by' } }];
    const files = {
      receipts: jsonl(workflow('a', { effect: null })),
      audit: jsonl([{ op: 'invoice.pay', on: target, by: 'span-a-tool' }]),
    };
    const { chains } = await load(files, { mappings: [mapping({ events, vocabulary })] });
    expect(chains.map((chain) => chain.verdict)).toEqual([verdict]);
  });

  it('reads by a date format, to the nanosecond', async () => {
    const time = { format: "dd/MM/yyyy 'at' hh:mm:ss.SSS a", zone: '+02:00' };
    const text = jsonl([
      { op: 'a', t: '01/02/2026 at 12:30:00.123456789 am' },
      { op: 'a', t: 'soon' },
    ]);
    const { events, source } = await read(text, mapping({ time }, { timestamp: 't' }));
    expect(events[0].timestamp).toBe('2026-01-31T22:30:00.123456789Z');
    expect(source.problems[0].cause).toMatch(/does not fit the format/);
  });

  it('wins over a shipped mapping, and leaves other files alone', async () => {
    const files = {
      a: jsonl([{ decision_id: 'd', op: 'x', result: true }]),
      b: jsonl([{ decision_id: 'd', result: true }]),
    };
    const { sources } = await load(files, { mappings: [mapping()] });
    expect(sources.map(({ format }) => format)).toEqual(['mapping:m', 'opa']);
  });
});

describe('an invalid mapping', () => {
  it.each([
    ['{', /not valid JSON at position 1/],
    ['s3cr3t', /not valid JSON$/],
    ['{}', /not a field mapping/],
    [mapping({ tracebind_mapping: 2 }), /has version 2, and this Tracebind reads version 1/],
    [mapping({ requires: undefined }), /requires: this is missing/],
    [mapping({ evnts: [] }), /evnts/],
    [mapping({}, { user: 'u' }), /events\[0\]\.fields\.user: this is no contract field/],
    [mapping({}, { status: { path: 's', values: { ok: 'good' } } }), /status: “good” is not one of/],
    [mapping({}, { target: { path: 'a', value: 'b' } }), /fields\.target: give exactly one/],
    [mapping({}, { target: { pth: 'a' } }), /fields\.target: .*pth/],
    [mapping({ time: { format: 'yyyy-mm-dd HH:mm' } }), /time\.format: .* the month once/],
    [mapping({ time: { zone: 'Mars/Olympus' } }), /time\.zone: .*unknown/],
    [mapping({ input: 'text' }), /line: text input needs it/],
  ])('is refused with its cause: %#', (text, cause) => {
    expect(() => parseMapping(text)).toThrow(cause);
  });

  it('fails the whole reading, as two of one name do', async () => {
    await expect(read('{"op":1}', '{}')).rejects.toThrow(/not a field mapping/);
    await expect(read('{"op":1}', mapping(), mapping({ input: 'csv' }))).rejects.toThrow(
      /two mappings are named/,
    );
  });
});
