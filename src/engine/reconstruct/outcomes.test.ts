import { describe, expect, test } from 'vitest';
import { expectRoundTrip, jsonl, load } from '../../testing/load';
import { claudeLines, hookLines, rolloutLines, shell } from '../../testing/transcripts';

const codexHooks = (step) => jsonl(hookLines(['Go.', step]).map((line) => ({ ...line, turn_id: 't1' })));
const pay = (rest) => ({ name: 'mcp__bank__pay', input: { to: 'ann' }, ...rest });
const _meta = { 'claudecode/toolUseId': hookLines(['Go.', pay({})])[1].tool_use_id };
const request = jsonl([
  { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'pay', arguments: { to: 'ann' }, _meta } },
]);
const hookAndRollout = (rest) => ({
  hooks: codexHooks(shell('make')),
  rollout: jsonl(rolloutLines(['Go.', shell('make', rest)])),
});
const captureAndTranscript = (rest) => ({ request, transcript: jsonl(claudeLines(['Go.', pay(rest)])) });

describe('convert', () => {
  test.each([
    ['completed', hookAndRollout({})],
    ['failed', hookAndRollout({ error: 'no' })],
    ['completed', captureAndTranscript({})],
    ['failed', captureAndTranscript({ error: 'no' })],
  ])('writes %s where only a witness has the outcome', async (status, files) => {
    const loaded = await load(files);
    const [call] = loaded.of('tool');
    expect([call.status, call.unanswered, call.withheld]).toEqual([status, undefined, undefined]);
    await expectRoundTrip(loaded);

    const converted = jsonl(loaded.events);
    expect((await load({ converted })).of('tool')).toEqual([call]);
    const { chains, analysis } = await load({ ...files, converted });
    expect([chains.map(({ id }) => id), analysis.folding.conflicts.size]).toEqual([[loaded.chains[0].id], 0]);
  });

  test.each([
    [hookAndRollout({ unanswered: true }), { withheld: ['status'] }],
    [captureAndTranscript({ unanswered: true }), { unanswered: true }],
  ])('writes incomplete where no witness has it', async (files, marks) => {
    expect((await load(files)).of('tool')).toMatchObject([{ status: 'incomplete', ...marks }]);
  });
});

test('two copies of a call conflict if both have an outcome, or differ in more', async () => {
  const [call] = (await load({ request })).of('tool');
  const ended = (status, rest = {}) => ({ ...call, status, unanswered: undefined, ...rest });
  const rules = async (...copies) =>
    (await load({ copies: jsonl(copies) })).chains.flatMap(({ findings }) =>
      findings.map(({ rule }) => rule),
    );
  expect(await rules(call, ended('failed'))).toEqual([]);
  expect(await rules(ended('completed'), ended('failed'))).toEqual(['event-conflict']);
  expect(await rules(call, ended('failed', { target: 'eve' }))).toEqual(['event-conflict']);
});

test('a refusal is not verified when the server received the call', async () => {
  const { transcript } = captureAndTranscript({ refused: true });
  expect((await load({ transcript })).summary).toMatchObject({ verified: 1, blocked: 1 });
  const loaded = await load({ transcript, request });
  expect(loaded.summary).toMatchObject({ unverifiable: 1, blocked: 0 });
  await expectRoundTrip(loaded);
});
