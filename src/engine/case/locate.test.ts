import { expect, test } from 'vitest';
import { jsonl, load } from '../../testing/load';
import { claudeLines, shell } from '../../testing/transcripts';
import { NONE } from '../model/words';
import { rowsOfMarks } from './locate';

test('a mark finds an event that its importer now reads otherwise, and none in another file', async () => {
  const { table } = (await load({ log: jsonl(claudeLines(['Go', shell('ls'), shell('pwd')])) })).evidence;
  const row = table.size - 1;
  const mark = { ...table.ref(row), stage: table.stage(row), key: '0'.repeat(16), eventId: 'earlier' };
  expect(rowsOfMarks(table, [mark, { ...mark, file: 'other' }])).toEqual([row, NONE]);
});
