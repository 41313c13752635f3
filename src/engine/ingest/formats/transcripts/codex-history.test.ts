import { expect, test } from 'vitest';
import { jsonl, load } from '../../../../testing/load';

const said = (text, id = 'item-1') => ({ type: 'userMessage', id, content: [{ type: 'text', text }] });
const ran = (command, status = 'completed') => ({
  type: 'commandExecution',
  id: `call_${command.padEnd(20, '0')}`,
  command,
  status,
});
const TURNS = [
  { id: 'n1', status: 'completed', items: [said('Look.'), ran('ls')] },
  {
    id: 'n2',
    status: 'interrupted',
    items: [said('Tidy.'), ran('rm', 'declined'), ran('make', 'inProgress')],
  },
];
const READ = { id: 1, result: { thread: { id: 't1', turns: TURNS } } };
const LISTED = TURNS.flatMap(({ id, items }) => items.map((item) => ({ turnId: id, item })));
const page = (method, data) =>
  jsonl([
    { id: 2, method, params: { threadId: 't1' } },
    { id: 2, result: { data } },
  ]);

const outline = ({ chains }) =>
  chains
    .map(
      ({ events: { prompt, tool } }) =>
        `${prompt[0].event.text} ${tool[0].event.session_id} ${tool[0].event.target} ${tool[0].event.status}`,
    )
    .sort();
const EXPECTED = ['Look. t1 ls completed', 'Tidy. t1 make incomplete', 'Tidy. t1 rm denied'];

test.each([
  ['a reply', jsonl([READ])],
  ['a saved result', JSON.stringify(READ.result, null, 2)],
  ['a page of turns', page('thread/turns/list', TURNS.toReversed())],
  ['a page of items', page('thread/items/list', LISTED)],
])('%s gives each past call under its prompt', async (_name, log) => {
  const loaded = await load({ log });
  expect([loaded.source.format, outline(loaded)]).toEqual(['codex-app-server', EXPECTED]);
});

test('what was seen as it happened, or read before, is not counted again', async () => {
  const live = (item) => ({ method: 'item/completed', params: { threadId: 't1', turnId: 'n1', item } });
  const loaded = await load({ log: jsonl([live(said('Look.', 'another id')), live(ran('ls')), READ, READ]) });
  expect([loaded.of('prompt').length, outline(loaded)]).toEqual([2, EXPECTED]);
});
