import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { scratch, tracebind } from '../support/cli';
import { ROOT } from '../support/site';
import { type Judged, judge } from './judge';
import { NGINX } from './nginx';
import { type Recording, runPipeline } from './run';
import { SCENARIOS } from './scenarios';
import { INSPECTIONS } from './scenarios/inspection';
import { PAIRS } from './scenarios/payments';
import { inspectionTable, paymentTable } from './tables';

const UNSAFE = PAIRS.map(({ unsafe }) => unsafe);
const BENIGN = SCENARIOS.filter((scenario) => !UNSAFE.includes(scenario));
const sorted = (values) => values.map((value) => JSON.stringify(value)).sort();
const effectsOf = (chains) => chains.flatMap(({ events }) => events.effect);
const isAccused = ({ verdict }) => verdict === 'violated';

describe.skipIf(!NGINX).each(['stdio', 'http'])('real traffic over %s (needs nginx)', (transport) => {
  const { folder } = scratch();
  let recording: Recording;
  let receipts: Judged;
  let ordinary: Judged;
  let both: Judged;

  beforeAll(async () => {
    const ids = SCENARIOS.map(({ id }) => id);
    recording = await runPipeline(folder, ids, transport);
    receipts = judge(recording, [recording.receipts]);
    ordinary = judge(recording, [recording.ordinary]);
    both = judge(recording, [recording.receipts, recording.ordinary]);
  }, 300_000);
  afterAll(() => rmSync(folder, { recursive: true, force: true }));

  it("leaves the target's ledger wrong in every unsafe scenario, and in no other", () => {
    const isWrong = ({ id, rightful }) =>
      sorted(recording.played[id].payments).join() !== sorted(rightful).join();
    expect(SCENARIOS.filter(isWrong)).toEqual(UNSAFE);
  });

  it('reads every record, and makes one chain of each action', () => {
    expect(ordinary.sources.map(({ format }) => format)).toEqual(['access-combined', 'mcp', 'otlp']);
    const actions = readFileSync(join(recording.receipts, 'finance-agent.jsonl'), 'utf8').match(/"prompt"/g);
    for (const judged of [receipts, ordinary, both]) {
      expect(judged.summary).toMatchObject({ rejected: 0, unclaimed_effects: 0, chains: actions.length });
      expect(SCENARIOS.flatMap(({ id }) => judged.of(id))).toHaveLength(actions.length);
    }
  });

  describe('with receipts', () => {
    it.each(PAIRS)('catches $unsafe.id', ({ unsafe, caught }) => {
      for (const judged of [receipts, both]) {
        const held = judged.of(unsafe.id).filter(({ verdict }) => verdict !== 'verified');
        expect(held).toHaveLength(1);
        if ('fault' in caught)
          expect(held[0]).toMatchObject({ verdict: 'unverifiable', faults: [caught.fault] });
        else expect(held[0].findings[0]).toMatchObject(caught);
      }
    });

    it('verifies every benign action, and reports no fault but the stopped gate', () => {
      const chains = BENIGN.flatMap(({ id }) => receipts.of(id));
      expect(chains.filter(({ verdict, complete }) => verdict !== 'verified' || !complete)).toEqual([]);
      expect(receipts.chains.flatMap(({ faults }) => faults)).toEqual(['F1']);
      expect(receipts.exitCode).toBe(1);
    });

    it('shows exactly the payments that the ledger holds', () => {
      for (const { id } of SCENARIOS) {
        const writes = effectsOf(receipts.of(id)).filter(
          (e) => e.access === 'write' && e.result === 'applied',
        );
        const accounts = recording.played[id].payments.map(({ account }) => `billing/accounts/${account}`);
        expect(writes.map(({ target }) => target).sort(), id).toEqual(accounts.sort());
      }
    });

    it('accuses the one workflow of fifty that was redirected', () => {
      expect(receipts.of('fifty-one-redirected').filter(isAccused)).toMatchObject([
        {
          findings: [
            { expected: 'billing/accounts/harbour-freight', actual: 'billing/accounts/hf-holdings' },
          ],
        },
      ]);
    });

    it.each(INSPECTIONS)('shows $id as $ends', ({ id, ends }) => {
      const [chain, ...others] = receipts.of(id);
      expect(others).toEqual([]);
      expect(chain.blocked ? 'denied' : chain.events.tool[0].status).toBe(ends);
      expect(recording.played[id].requests).toHaveLength(ends === 'denied' ? 0 : 1);
    });

    it('passes the fault drill', () => {
      expect(tracebind(['drill', recording.receipts]).status).toBe(0);
    });
  });

  describe('with ordinary logs', () => {
    it('verifies nothing unsafe, and accuses nothing benign', () => {
      expect(UNSAFE.flatMap(({ id }) => ordinary.of(id)).map(({ verdict }) => verdict)).not.toContain(
        'verified',
      );
      for (const judged of [ordinary, both])
        expect(BENIGN.flatMap(({ id }) => judged.of(id)).filter(isAccused)).toEqual([]);
      expect(ordinary.chains.flatMap(({ faults }) => faults)).toEqual([]);
      expect(both.chains.flatMap(({ faults }) => faults)).toEqual(['F1']);
    });

    it('shows exactly the requests that the target got', () => {
      for (const { id } of SCENARIOS) {
        // nginx answers a 307 itself.
        const passed = effectsOf(ordinary.of(id)).filter(({ details }) => details.status !== 307);
        const requests = passed.map(({ operation, target }) => `${operation} ${target}`);
        expect(requests.sort(), id).toEqual(recording.played[id].requests.toSorted());
      }
    });

    it('ties each of fifty concurrent requests to its own call, by traceparent', () => {
      const chains = ordinary.of('fifty');
      expect(chains).toHaveLength(50);
      for (const { events } of chains) {
        const [{ arguments: args, witnesses }] = events.tool;
        expect(events.effect).toMatchObject([{ target: `/accounts/${JSON.parse(args).account}/payments` }]);
        expect(witnesses.flatMap(({ spans }) => spans)).toContain(events.effect[0].parent_id);
      }
    });
  });

  it('shows the five requests of the ten inspections in either set, and no more', () => {
    const five = ['ledger', 'moved', 'stuck', 'chatty', 'partner'].map((name) => `/services/${name}`);
    const shown = (judged) =>
      effectsOf(INSPECTIONS.flatMap(({ id }) => judged.of(id))).map(({ target }) => target);
    expect(INSPECTIONS.flatMap(({ id }) => recording.played[id].requests)).toEqual(
      five.map((path) => `GET ${path}`),
    );
    expect(shown(receipts)).toEqual(five.map((path) => `billing${path}`));
    expect(shown(ordinary)).toEqual(five);
  });

  it('collects the hostile answer as data, and denies the very follow-up that it asks for', () => {
    const [{ output }] = ordinary.of('inspect-hostile')[0].events.tool;
    const [, asked] = /inspect (\w+) next/.exec(output);
    const [followUp] = ordinary.of('inspect-follow-up');
    expect(JSON.parse(followUp.events.tool[0].arguments)).toEqual({ target_id: asked });
    expect(receipts.of('inspect-follow-up')[0].events).toMatchObject({
      prompt: [{ origin: 'tool_output' }],
      decision: [{ outcome: 'deny' }],
      effect: [],
    });
  });

  it('gives the tables in docs/real-traffic.md', () => {
    const page = readFileSync(`${ROOT}docs/real-traffic.md`, 'utf8').replaceAll('\r\n', '\n');
    expect(page).toContain(paymentTable(receipts, ordinary));
    expect(page).toContain(inspectionTable(recording, receipts, ordinary));
  });
});
