import { expect, it } from 'vitest';
import { scratch, tracebind } from './support/cli';

const LOG =
  'Time;Tool;Decision;Status\n2026-01-13T10:00:00Z;pay;allow;ok\n2026-01-13T10:00:09Z;drop;deny;ok\n';

it('suggests a mapping that check takes', () => {
  const [log] = scratch({ 'gate.csv': LOG }).paths;
  expect(tracebind(['check', log])).toMatchObject({ status: 2, stderr: expect.stringContaining('map') });
  const [mapping] = scratch({ 'm.json': tracebind(['map', log]).stdout }).paths;
  const { status, stdout } = tracebind(['check', log, '--mapping', mapping, '--format', 'json']);
  expect(JSON.parse(stdout).summary).toMatchObject({ chains: 2, violated: 1 });
  expect(status).toBe(1);
});

it('prints a shipped mapping to start from', () => {
  expect(JSON.parse(tracebind(['map', '--shipped', 'opa']).stdout).requires).toEqual(['decision_id']);
  expect(tracebind(['map']).status).toBe(2);
});

it('fails the call on an invalid mapping, even where no log needs it', () => {
  const [log, mapping] = scratch({
    'e.csv': 'event_id,stage\ne,tool\n',
    'm.json': '{"tracebind_mapping":2}',
  }).paths;
  expect(tracebind(['check', log]).status).toBe(3);
  expect(tracebind(['check', log, '--mapping', mapping])).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining('version 2'),
  });
});
