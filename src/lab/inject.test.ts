import { describe, expect, it } from 'vitest';
import { tableOf } from '../engine/ingest/evidence';
import { FAULTS } from '../engine/model/words';
import { contractEvents } from '../engine/views/events';
import { jsonl, judge, load } from '../testing/load';
import { workflow } from '../testing/workflow';
import { Injector } from './inject';

const three = ['a', 'b', 'c'].flatMap((name) => workflow(name));
const inject = (events, faults, seed?) => [
  ...contractEvents(new Injector(tableOf(events), seed).inject(faults).table),
];
const byId = (events) => Object.fromEntries(events.map((event) => [event.event_id, event]));

describe('the injector', () => {
  it.each(FAULTS)('leaves the signature of %s and no other, and accuses nobody', (fault) => {
    const { chains, summary } = judge(inject(three, [fault]));
    expect(chains.map(({ faults }) => faults.map((sign) => sign.fault))).toEqual([[fault], [fault], [fault]]);
    expect(summary.violated).toBe(0);
  });

  it.each([
    ['F2', ['tool trace_id', 'effect trace_id']],
    ['F3', ['effect parent_id']],
    ['F4', ['effect timestamp']],
    ['F6', ['effect action_id']],
  ])('changes under %s only %j', (fault, expected) => {
    const after = byId(inject(three, [fault]));
    const changed = inject(three, []).flatMap((event) =>
      Object.keys(event)
        .filter((name) => `${event[name]}` !== `${after[event.event_id][name]}`)
        .map((name) => `${event.stage} ${name}`),
    );
    expect([...new Set(changed)]).toEqual(expected);
  });

  it('gives each tool and its effects one new trace', () => {
    const after = byId(inject(three, ['F2']));
    expect(after['a-tool'].trace_id).toMatch(/^[0-9a-f]{32}$/);
    expect(after['a-effect'].trace_id).toBe(after['a-tool'].trace_id);
    expect(after['b-tool'].trace_id).not.toBe(after['a-tool'].trace_id);
  });

  it('exchanges action ids in pairs', () => {
    const after = byId(inject([...workflow('a'), ...workflow('b')], ['F6']));
    expect([after['a-effect'].action_id, after['b-effect'].action_id]).toEqual(['action-b', 'action-a']);
  });

  it('puts even a slow effect before its call', () => {
    const slow = workflow('a', { effect: { timestamp: '2026-01-01T03:00:00Z' } });
    expect(judge(inject(slow, ['F4'])).summary.faults.F4).toBe(1);
  });

  it('depends on the seed, and not on the order of events or faults', () => {
    expect(inject(three.toReversed(), FAULTS.toReversed(), 5)).toEqual(inject(three, FAULTS, 5));
    expect(inject(three, FAULTS, 6)).not.toEqual(inject(three, FAULTS, 5));
  });

  it('invents nothing, and says that it found nothing to change', () => {
    const bare = [
      { event_id: 'x', stage: 'tool', note: 'kept' },
      { event_id: 'y', stage: 'effect' },
    ];
    const faults = ['F1', 'F2', 'F3', 'F4', 'F6'];
    expect(new Injector(tableOf(bare)).inject(faults).touched).toEqual({ F1: 0, F2: 0, F3: 0, F4: 0, F6: 0 });
    expect(inject(bare, faults)).toMatchObject(bare);
  });

  it('leaves the original untouched, and each copied event pointing at its own line', async () => {
    const { evidence, events } = await load({
      'a.jsonl': jsonl(workflow('a')),
      'b.jsonl': jsonl(workflow('b')),
    });
    const strings = evidence.table.strings.size;
    const { table, origin } = new Injector(evidence.table).inject(FAULTS);
    expect([...contractEvents(evidence.table)]).toEqual(events);
    expect(evidence.table.strings.size).toBe(strings);
    expect(table.size).toBe(12);
    origin.forEach((from, row) => {
      expect(table.ref(row)).toEqual(evidence.table.ref(from));
    });
  });

  it('moves all witnesses of an imported call to one new trace', () => {
    const call = { stage: 'tool', trace_id: 't', call_id: 'toolu_0123456789abcdefghij', operation: 'read' };
    const [tool] = inject(
      [
        { ...call, event_id: 'm', source_format: 'x', witness: 'model' },
        { ...call, event_id: 's', source_format: 'y', witness: 'server' },
      ],
      ['F2'],
    );
    expect(tool.trace_id).not.toBe('t');
    expect(tool.witnesses.map(({ trace_id }) => trace_id)).toEqual([tool.trace_id]);
  });
});
