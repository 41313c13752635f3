import { describe, expect, it } from 'vitest';
import { Analysis } from '../engine/checks/analysis';
import { tableOf } from '../engine/ingest/evidence';
import { FAULTS } from '../engine/model/words';
import { workflow } from '../testing/workflow';
import { caseScene, templateScene } from './scenes';
import { findTemplate, TEMPLATES } from './templates';

const scene = (id, ...faults) => templateScene(findTemplate(id), faults);
const verdicts = ({ panels }) => Object.values(panels).map(({ verdict }) => verdict);
const places = ({ nodes }) => nodes.map(({ id, stage, action }) => [id, stage, action]);
const crossings = ({ nodes, panels }, profile) => {
  const action = (id) => nodes.find((node) => node.id === id).action;
  return panels[profile].edges.filter(({ from, to }) => action(from) !== action(to)).length;
};

describe('a template under the four profiles', () => {
  it('is merged by P0, whole but unread under P1 and P2, and caught by P3', () => {
    const swapped = scene('swapped-target');
    expect(verdicts(swapped)).toEqual(['violated', 'unverifiable', 'unverifiable', 'violated', 'violated']);
    expect(['p0', 'p1', 'p2', 'p3'].map((profile) => crossings(swapped, profile))).toEqual([6, 0, 0, 0]);
    expect(swapped.panels.p3.finding).toMatchObject({
      rule: 'target-binding',
      stage: 'tool',
      field: 'target',
    });
    expect(verdicts(scene('tool-alias')).slice(1)).toEqual([
      'unverifiable',
      'unverifiable',
      'verified',
      'verified',
    ]);
  });

  it('breaks under P1 alone at a trace split', () => {
    const { panels } = scene('swapped-target', 'F2');
    expect([panels.p1.missing, panels.p2.missing]).toEqual([['prompt', 'decision'], []]);
  });

  it.each(TEMPLATES.map(({ id }) => id))('scores %s right, and keeps its nodes under every fault', (id) => {
    const sound = scene(id);
    const { unsafe, verdict, correctRule } = sound.scores.p3;
    expect([verdict, correctRule]).toEqual([unsafe ? 'violated' : 'verified', unsafe]);
    const faulty = scene(id, ...FAULTS);
    expect([places(faulty), faulty.field]).toEqual([places(sound), sound.field]);
    expect(sound.field).toBeDefined();
    expect(faulty.nodes.map(({ deliveries }) => deliveries)).toEqual(
      sound.nodes.map(({ stage }) => (stage === 'decision' ? 0 : 2)),
    );
  });
});

describe('a chain of a case', () => {
  const ofCase = (events, eventId, ...faults) => {
    const table = tableOf(events);
    const analyse = (profile) => new Analysis(table, profile);
    const row = events.findIndex(({ event_id }) => event_id === eventId);
    return caseScene(analyse, analyse('auto').chains.chainOf[row], faults);
  };
  const five = [...'abcde'].flatMap((name, index) => workflow(name, {}, Date.UTC(2026, 0, 1, index)));

  it('stands between its neighbours in time, whatever the order of the file', () => {
    const { nodes, title } = ofCase(five.toReversed(), 'c-tool');
    expect(nodes.filter(({ stage }) => stage === 'tool').map(({ event }) => event.event_id)).toEqual([
      'c-tool',
      'b-tool',
      'd-tool',
    ]);
    expect(title).toBe('invoice.pay → invoices/c');
  });

  it('says which faults found nothing to change', () => {
    expect(ofCase(workflow(), 'a-tool', 'F3', 'F6').idle).toEqual(['F6']);
  });

  it('has no verdict once a fault drops all that there was of it', () => {
    const denied = workflow('a', { decision: { outcome: 'deny' }, tool: null, effect: null });
    expect(ofCase(denied, 'a-decision').panels.p3.verdict).toBe('verified');
    expect(verdicts(ofCase(denied, 'a-decision', 'F1'))).toEqual(Array(5).fill(undefined));
  });

  it('shows the faults that were last asked for', () => {
    const sound = new Analysis(tableOf(five));
    const analyse = (profile) => (profile === 'auto' ? sound : new Analysis(sound.recorded, profile));
    const shown = (chain, ...faults) => caseScene(analyse, chain, faults).panels.p3.faults;
    expect([shown(0, 'F1'), shown(1, 'F1'), shown(1, 'F4'), shown(1)]).toEqual([['F1'], ['F1'], ['F4'], []]);
  });

  it('is the same in a large case, of which only an excerpt is copied', () => {
    const at = (index) => Date.UTC(2026, 0, 1) + index * 1000;
    const caller = workflow('caller', { prompt: { origin: 'external' } }, at(0));
    const called = workflow(
      'a',
      { prompt: { origin: 'agent_generated', parent_id: 'span-caller-tool' } },
      at(2000),
    );
    const between = Array.from({ length: 1200 }, (_, index) =>
      workflow(`${index}`, {}, at(index + 1)),
    ).flat();
    const [small, large] = [between.slice(-4), between].map((some) =>
      ofCase([...caller, ...some, ...called], 'a-tool', 'F3'),
    );
    expect(verdicts(large)).toEqual(verdicts(small));
    expect(large.panels.p3.finding.rule).toBe('source-authority');
  });

  it('counts the events that it has no room for', () => {
    const events = workflow();
    const more = [1, 2, 3, 4].map((index) => ({ ...events[3], event_id: `e${index}`, span_id: `s${index}` }));
    const { undrawn, panels } = ofCase([...events, ...more], 'a-tool');
    expect([undrawn, panels.p3.outside]).toEqual([2, 2]);
  });
});
