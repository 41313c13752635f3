import { expect, test } from 'vitest';
import { judge } from '../../testing/load';
import { workflow } from '../../testing/workflow';

const at = (ms) => new Date(Date.UTC(2026, 0, 1) + ms).toISOString();
/** The approval is at 100 ms and the call at 200 ms. */
const withDenial = (fields, changes = {}) => {
  const events = workflow('a', changes);
  return judge([...events, { ...events[1], event_id: 'no', span_id: 'no', outcome: 'deny', ...fields }]);
};

test.each([
  ['between approval and call', { timestamp: at(150) }],
  ['at the time of the approval', {}],
  ['that follows up the approval', { timestamp: at(150), action_id: null, parent_id: 'span-a-decision' }],
])('a denial %s leaves the call unverified, and blocks nothing', (_name, fields) => {
  const { summary, chains } = withDenial(fields);
  expect(summary).toMatchObject({ unverifiable: 2, blocked: 0 });
  for (const { leads } of chains)
    expect(leads.map(({ sentence }) => sentence)).toEqual([expect.stringContaining('taken back')]);
});

test.each([
  ['before the approval', { timestamp: at(50) }, {}],
  ['that the approval follows up', { parent_id: 'span-a-prompt' }, { decision: { parent_id: 'no' } }],
  ['after the call', { timestamp: at(250) }, {}],
  ['of another action', { timestamp: at(150), action_id: 'other' }, {}],
  ['of other arguments', { timestamp: at(150), args_digest: 'other' }, {}],
  ['of a call that did not run', { timestamp: at(150) }, { tool: { status: 'denied' }, effect: null }],
])('a denial %s changes nothing', (_name, fields, changes) => {
  expect(withDenial(fields, changes).summary.verified).toBe(2);
});
