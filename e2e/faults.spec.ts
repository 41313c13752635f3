import { jsonl } from '../src/testing/jsonl';
import { workflow } from '../src/testing/workflow';
import { expect, openLogs, test } from './support/test';

/** Large enough for parser threads. */
const LARGE = jsonl(workflow('large')) + `${' '.repeat(1023)}\n`.repeat(5000);

const DEATHS = {
  'cannot start': (route) => route.abort(),
  'dies in the middle of a job': (route) =>
    route.fulfill({
      contentType: 'text/javascript',
      body: 'onmessage = () => { throw new Error("out of memory"); };',
    }),
};

for (const [how, die] of Object.entries(DEATHS)) {
  test(`a parser thread that ${how} leaves the case usable, and says so`, async ({ page, context }) => {
    await openLogs(page, { 'small.jsonl': jsonl(workflow('small', { effect: { target: 'elsewhere' } })) });
    await context.route('**/parser-entry-*.js', die);
    await openLogs(page, { 'large.jsonl': LARGE });
    await expect(page.getByRole('alert')).toContainText('nothing was added: the parser worker stopped');
    await expect(page.getByRole('status')).toContainText('4 events · 1 chain · 1 violated');
    await expect(page.getByRole('region', { name: 'Verdict' })).toContainText('elsewhere');

    await context.unroute('**/parser-entry-*.js');
    await openLogs(page, { 'large.jsonl': LARGE });
    await expect(page.getByRole('status')).toContainText('8 events · 2 chains · 1 violated');
  });
}
