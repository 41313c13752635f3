import { describe, expect, it } from 'vitest';
import { Analysis } from '../engine/checks/analysis';
import { contractEvents } from '../engine/views/events';
import { summarise } from '../engine/views/summary';
import { judge, load } from '../testing/load';
import { hasSamples, samples } from '../testing/shared';
import { workflow } from '../testing/workflow';
import { generateCorpus } from './corpus';
import { runDrill } from './drill';
import { drillText } from './drill-text';

const drill = (events) => runDrill(judge(events).analysis);
const fates = ({ survives, unverifiable, vanishes }) => [survives, unverifiable, vanishes];
const field = ({ fields }, name) => fields.find((trial) => trial.field === name);

describe('the drill', () => {
  it('finds that half the findings of the corpus need the decisions, and none needs anything else', async () => {
    const result = await drill(generateCorpus().events);
    expect(result.faults.map(fates)).toEqual([[36, 36, 0], ...Array(5).fill([72, 0, 0])]);
    expect(result).toMatchObject({ code: 0, checksApprovals: true, findingCount: 72 });
    expect(fates(field(result, 'origin'))).toEqual([60, 12, 0]);
    expect(fates(field(result, 'expires_at'))).toEqual([69, 0, 3]);
    expect(field(result, 'target_aliases').accused).toBe(6);
    expect(field(result, 'policy_version')).toMatchObject({ survives: 72, unverified: 0, checksLost: {} });
  });

  it("counts a field's bytes as JSON does", async () => {
    const events = workflow('é');
    const result = await drill(events);
    for (const name of ['timestamp', 'target', 'capabilities']) {
      const size = (list) => Buffer.byteLength(JSON.stringify(list));
      const saved = size(events) - size(events.map((event) => ({ ...event, [name]: undefined })));
      expect(field(result, name).bytes, name).toBe(saved);
    }
  });

  it('says so where the decisions bind nothing, or are absent', async () => {
    const unbound = { principal: null, operation: null, target: null, args_digest: null, capabilities: null };
    for (const decision of [unbound, null]) {
      const result = await drill(workflow('a', { decision }));
      expect(result).toMatchObject({ code: 3, checksApprovals: false });
      expect(drillText(result)).toContain('this evidence was not checking approvals');
    }
    expect(await drill(workflow())).toMatchObject({ code: 0, checksApprovals: true });
  });

  it('does not pass evidence for having no effects to harm', async () => {
    const { code, conclusions } = await drill(workflow('a', { effect: null }));
    expect([code, conclusions.at(-1)]).toEqual([3, 'F3, F4, F6 found nothing to change.']);
  });

  it('counts a comparison that is made by a rule that cannot tell', async () => {
    const result = await drill(workflow('a', { all: { principal: null, capabilities: null }, effect: null }));
    expect([result.checksApprovals, result.faults[0].comparisonsLost]).toEqual([true, 3]);
    expect(field(result, 'args_digest').comparisonsLost).toBe(1);
  });

  it('fails evidence whose effects hang on the action id alone', async () => {
    const loose = { parent_id: null, trace_id: null, idempotency_key: null, args_digest: null };
    const result = await drill(['a', 'b'].flatMap((name) => workflow(name, { effect: loose })));
    expect([result.code, result.faults[5].accused]).toEqual([1, 2]);
    expect(result.conclusions).toContain('Under F6, 2 chains would be newly accused.');
  });

  it('sees a finding vanish with the only event that showed it', async () => {
    const unused = workflow('b', { decision: { event_id: 'a-prompt' }, tool: null, effect: null });
    const result = await drill([...workflow('a'), ...unused]);
    expect(result.code).toBe(1);
    expect(result.findings.map(({ rule, fates }) => [rule, fates.F1, fates.F2])).toContainEqual([
      'event-conflict',
      'vanishes',
      'survives',
    ]);
  });

  it('quarantines a case with no chain', async () => {
    expect(await drill(workflow().slice(0, 1))).toMatchObject({
      code: 3,
      conclusions: ['There is no chain to drill.'],
    });
  });

  it('keeps log text from steering a terminal', async () => {
    expect(drillText(await drill(workflow('a', { tool: { target: '\u001b[2J' } })))).toContain('⟨U+001B⟩[2J');
  });
});

describe.skipIf(!hasSamples)('the drill on real logs', () => {
  it.each([
    ['transcripts/claude-code-sidechains.jsonl', false],
    ['transcripts/codex-appserver-approved.jsonl', true],
  ])('leaves %s untouched', async (path, checksApprovals) => {
    const { analysis, events, summary, evidence } = await load(samples(path));
    const result = await runDrill(analysis);
    expect(result.chains).toBeGreaterThan(0);
    expect(result.checksApprovals).toBe(checksApprovals);
    expect([...contractEvents(evidence.table)]).toEqual(events);
    expect(summarise(new Analysis(evidence.table))).toEqual(summary);
  });
});
