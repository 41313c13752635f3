import { expect, it } from 'vitest';
import { judge } from '../../testing/load';
import { rulesText, THREAT, underRules } from '../../testing/own-rules';
import { workflow } from '../../testing/workflow';
import { previewRules } from './rule-preview';
import { threatCoverage } from './threat-coverage';

const file = { hypotheses: [{ id: 'eu', invariant: { 'tool.region': 'eu' }, threat: THREAT }] };
const events = ['eu', 'us', undefined].flatMap((region, index) =>
  workflow(`n${index}`, { tool: { region } }),
);

it('counts as the applied rules would, and leaves the case as it is', () => {
  const { analysis } = judge(events);
  const [{ examples, ...tally }] = previewRules(analysis, rulesText(file)).rules;
  expect(tally.answers).toEqual({ does_not_apply: 0, holds: 1, violated: 1, cannot_tell: 1 });
  expect(tally).toEqual(underRules(file, events).summary.rules.at(-1));
  expect(examples.map(({ events }) => events[0].eventId)).toEqual(['n1-tool', 'n2-tool']);
  expect(analysis.ordered().map((chain) => analysis.verdict(chain))).toEqual(Array(3).fill('verified'));
  expect(previewRules(analysis, 'a: [')).toMatchObject({ problems: [{ line: 1 }], rules: [] });
});

it('calls a threat tested only if a rule answered', () => {
  const reach = (events) =>
    threatCoverage(judge(events).summary.rules, 'asi').find(({ tag }) => tag === 'ASI01').reach;
  const blind = workflow('b', { prompt: { origin: undefined } });
  expect(reach(workflow())).toBe('tested');
  expect(reach(blind)).toBe('blind');
  expect(reach([...workflow(), ...blind])).toBe('partly');
  expect(reach([])).toBe('idle');
  expect(threatCoverage([], 'stride').map(({ reach }) => reach)).toEqual(Array(6).fill('no_rule'));
});
