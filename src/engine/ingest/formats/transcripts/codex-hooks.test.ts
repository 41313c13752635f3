import { expect, test } from 'vitest';
import { expectRoundTrip, jsonl, load } from '../../../../testing/load';
import { hookLines, rolloutLines, shell } from '../../../../testing/transcripts';
import { ending } from '../../../views/list';

const codexHooks = (steps) => jsonl(hookLines(steps).map((line) => ({ ...line, turn_id: 't1' })));
const endings = ({ analysis }) => analysis.ordered().map((chain) => ending(analysis, chain));

test.each(['', 'Exit code: 0\nWall time: 1 seconds\nOutput:\n'])(
  'a command that printed %j ran, with no outcome',
  async (output) => {
    const loaded = await load({ log: codexHooks(['Go.', shell('make', { output })]) });
    expect(loaded.of('tool')).toMatchObject([{ status: 'incomplete', withheld: ['status'] }]);
    expect([loaded.of('tool')[0].unanswered ?? false, endings(loaded)]).toEqual([false, ['unknown']]);
    await expectRoundTrip(loaded);
  },
);

test('Claude Code reports a failure apart, so its commands are completed', async () => {
  expect(endings(await load({ log: jsonl(hookLines(['Go.', shell('make')])) }))).toEqual(['ran']);
});

test.each([
  [{}, 'ran'],
  [{ error: 'no' }, 'failed'],
])('the rollout supplies the outcome %j', async (rest, expected) => {
  const rollout = jsonl(rolloutLines(['Go.', shell('make', rest)]));
  expect(endings(await load({ rollout, hooks: codexHooks(['Go.', shell('make')]) }))).toEqual([expected]);
});

test.each([
  ['ok', 0],
  ['curl: (28) Operation timed out', 1],
])('a write that printed %j and is repeated gives %i leads', async (output, leads) => {
  const post = shell('curl -d a=1 https://pay.example', { output });
  const { chains } = await load({ log: codexHooks(['Go.', post, post]) });
  expect(chains.flatMap((chain) => chain.leads)).toHaveLength(leads);
});
