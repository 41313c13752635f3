import { openAsBlob } from 'node:fs';
import { Analysis } from '../../../src/engine/checks/analysis';
import { RULES } from '../../../src/engine/checks/catalogue';
import { ownRules } from '../../../src/engine/checks/own';
import { Evidence } from '../../../src/engine/ingest/evidence';
import { blobHost } from '../../../src/engine/ingest/host';
import { previewRules } from '../../../src/engine/views/rule-preview';
import { jsonl } from '../../../src/testing/load';
import { rulesText, THREAT } from '../../../src/testing/own-rules';
import { workflow } from '../../../src/testing/workflow';
import { generated, repeated, SCALE } from '../measure';

const hypotheses = Object.entries({
  'few-values': { 'tool.operation': { not_like: '*.delete' } },
  'distinct-targets': { 'tool.target': { like: 'https://api.example.org/*' } },
  'distinct-arguments': { 'tool.arguments.amount': { at_most: 900 } },
  'unknown-field': { 'effect.region': { like: 'eu-*' } },
  'two-stages': { 'effect.principal': { same_as: 'prompt.principal' } },
}).map(([id, invariant]) => ({ id, invariant, threat: THREAT }));
const budget = { per: 'tool.principal', within: '1m' };
const OWN = rulesText({
  hypotheses,
  settings: {
    allowed_hosts: ['*.example.org'],
    call_budgets: [{ id: 'call-budget', ...budget, at_most: 100 }],
    spend_budgets: [{ id: 'spend-budget', ...budget, amount: 'tool.arguments.amount', at_most: 50_000 }],
  },
});

/** Gives every contract rule work: memory, witnesses, and now and then a conflict, a reused approval or a second write. */
function* actions(events) {
  for (let index = 0; index < events / 4; index++) {
    const principal = `user-${index % 50}`;
    const memory = { memory_owner: principal, memory_digest_written: 'm', memory_digest_read: 'm' };
    const changes = {
      all: { principal, target: `https://api.example.org/invoices/${index}` },
      prompt: { target: undefined, ...memory },
      tool: { arguments: JSON.stringify({ amount: index % 1000, invoice: index }) },
      effect: { region: index % 100 ? 'eu-west-1' : 'us-east-2' },
    };
    const chain = workflow(`w${index}`, changes, Date.UTC(2026, 0, 1) + index * 40);
    const [, decision, tool, effect] = chain;
    const another = { event_id: `x${index}`, span_id: `x${index}` };
    const extras = [
      { ...decision, policy_version: '2' },
      { ...tool, ...another, action_id: `x${index}`, idempotency_key: `x${index}` },
      { ...tool, ...another, witness_of: tool.event_id, witness: 'model', source_format: 'chat' },
      { ...effect, ...another },
    ];
    yield jsonl([...chain, extras[index % 100] ?? []].flat());
  }
}

const QUIET = { holds() {}, unsure() {}, violated() {}, lead() {}, breach() {} };

const BALLAST = new Int32Array(32 << 20);

/** Processor milliseconds for one call. The caches are emptied first, or only the small case would fit in them. */
const cpuTime = (work) =>
  repeated(() => {
    for (let at = 0; at < BALLAST.length; at += 16) BALLAST[at]++;
    const start = process.cpuUsage();
    work();
    const { user, system } = process.cpuUsage(start);
    return (user + system) / 1000;
  });

/** Milliseconds by rule: to prepare it, and to run it on every chain. */
async function timesAt(events) {
  const evidence = new Evidence(blobHost);
  const path = generated(`rules-${events}.jsonl`, actions(events));
  await evidence.add([{ name: 'rules.jsonl', handle: await openAsBlob(path) }]);
  const analysis = new Analysis(evidence.table);
  const chains = Array.from({ length: analysis.chains.count }, (_, index) =>
    analysis.judgement.viewer.whole(index),
  );
  const running = RULES.filter(({ id, group }) => group === 'Evidence Contract' || id === 'witness-binding');
  const times = new Map();
  for (const rule of [...running, ...ownRules(OWN).rules]) {
    const run = () => {
      const check = rule.prepare(analysis);
      if (check) for (const chain of chains) check(chain, QUIET);
    };
    times.set(rule.id, await cpuTime(run));
  }
  return times.set("the editor's count of all own rules", await cpuTime(() => previewRules(analysis, OWN)));
}

export default async function run(report) {
  const size = 100_000 * SCALE;
  // The large case goes first, so that the small one does not pay for the compiler.
  const [large, small] = [await timesAt(size * 10), await timesAt(size)];
  for (const [what, time] of large) {
    report(
      `${what}, ${size.toLocaleString('en')} events and ten times that`,
      `${small.get(what).toFixed(1)} ms, ${time.toFixed(0)} ms: ${(time / small.get(what)).toFixed(1)} ×`,
      'about 10 ×',
    );
  }
}
