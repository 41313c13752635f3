import { expect, it } from 'vitest';
import { AcsSession, findingsOf, SECRET_HEX } from '../../../../testing/acs';
import { expectRoundTrip, jsonl, load } from '../../../../testing/load';
import { claudeLines, shell } from '../../../../testing/transcripts';
import { claudeRequestId } from '../../../model/acs-ids';
import { describeCall } from '../../calls/describe';

const start = (options = { sign: null }) => new AcsSession('s1', options).open().say();
const rules = (loaded) => findingsOf(loaded).map(({ rule }) => rule);

it('keeps its chain ids when a key is supplied', async () => {
  const files = { a: jsonl(start({}).call('pay', {}).lines) };
  const [without, keyed] = [await load(files), await load(files, { keys: [SECRET_HEX] })];
  expect(keyed.chains[0].id).toBe(without.chains[0].id);
  expect(rules(await load({ ...files, converted: jsonl(keyed.events) }))).toEqual([]);
});

it('sees a broken signature in either of two copies of a log', async () => {
  const good = jsonl(start({}).call('pay', {}, { metadata: { confidence: 1 } }).lines);
  const bad = good.replace('"confidence":1', '"confidence":0');
  for (const files of [
    { a: good, b: bad },
    { a: bad, b: good },
  ]) {
    expect(rules(await load(files, { keys: [SECRET_HEX] }))).toEqual(['acs-signature']);
  }
});

it.each([true, false])(
  'neither accuses nor clears a call that went ahead before its denial came',
  async (hasResult) => {
    const acs = start();
    const request_id = acs.request('pay', {}, { decision: 'deny' });
    if (hasResult) acs.result('pay', request_id);
    const line = { acs_audit_event: 'fail_open_bypass', hook: 'PreToolUse', session_id: 's1', request_id };
    const loaded = await load({ a: jsonl(acs.lines), b: `ACS_AUDIT ${JSON.stringify(line)}\n` });
    expect(loaded.chains).toMatchObject([
      { verdict: 'unverifiable', blocked: false, faults: [{ fault: 'F1' }] },
    ]);
  },
);

it.each([
  ['allow', []],
  ['deny', ['approval-binding']],
])('joins an %s to the call that Claude Code ran', async (decision, expected) => {
  expect(claudeRequestId('toolu_01')).toBe('bb69ef78-bee5-5433-966b-42163844c642');
  const transcript = claudeLines(['List it', shell('ls')]);
  const acs = start();
  const id = acs.request('Bash', { command: 'ls' }, { decision });
  const wire = jsonl(acs.lines)
    .replaceAll(id, claudeRequestId(transcript[1].message.content[0].id))
    .replaceAll('chain_hash', 'none');
  const loaded = await load({ a: wire, b: jsonl(transcript) });
  expect([loaded.summary.chains, rules(loaded)]).toEqual([1, expected]);
  expect(loaded.chains[0].faults).toEqual([]);
  await expectRoundTrip(loaded);
});

it.each([
  ['redacted', []],
  ['secret', ['approval-binding']],
])('compares a modify with the %s body that the server got', async (body, expected) => {
  const acs = start();
  const id = acs.request(
    'send',
    { body: 'secret' },
    { decision: 'modify', modifications: { parameter_overrides: { body: 'redacted' } } },
  );
  const received = {
    event_id: 'e',
    stage: 'tool',
    witness: 'server',
    source_format: 'mcp',
    vocabulary: 'agent',
    call_id: `s1:${id}`,
    session_id: 's1',
    ...describeCall('send', { body }),
  };
  const loaded = await load({ a: jsonl(acs.lines), b: jsonl([received]) });
  expect([loaded.summary.chains, rules(loaded)]).toEqual([1, expected]);
});
