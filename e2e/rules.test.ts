import { expect, it } from 'vitest';
import { jsonl } from '../src/testing/load';
import { workflow } from '../src/testing/workflow';
import { scratch, tracebind } from './support/cli';

const RULES = `tracebind_rules: 1
hypotheses:
  - id: in-europe
    invariant:
      effect.region: { like: eu-* }
    threat: { stride: I, maestro: L2, asi: ASI02 }
`;

function run(command, region, rules = RULES) {
  const { paths } = scratch({ 'log.jsonl': jsonl(workflow('a', { effect: { region } })), 'own.yaml': rules });
  return tracebind([...command, paths[0], '--rules', paths[1]]);
}

it('gates on own rules', () => {
  expect(run(['check'], 'eu-west-1').status).toBe(0);
  expect(run(['check'], undefined).status).toBe(3);
  const { status, stdout } = run(['check', '--format', 'json'], 'us-east-2');
  expect(JSON.parse(stdout).chains[0].findings).toMatchObject([
    { rule: 'own/in-europe', stage: 'effect', field: 'region', actual: 'us-east-2' },
  ]);
  expect(status).toBe(1);
});

it('describes an own rule in SARIF', () => {
  const [{ tool, results }] = JSON.parse(run(['check', '--format', 'sarif'], 'us-east-2').stdout).runs;
  expect(results.map(({ ruleId }) => ruleId)).toEqual(['own/in-europe']);
  expect(tool.driver.rules.map(({ id }) => id)).toContain('own/in-europe');
});

it.each([[['check']], [['convert']], [['inject', '--fault', 'F1']]])(
  '%j fails on an invalid file',
  (command) => {
    expect(run(command, 'eu', RULES.replace('like', 'regex'))).toMatchObject({
      status: 2,
      stdout: '',
      stderr: expect.stringContaining('own.yaml:5: “regex” is not a key of effect.region'),
    });
  },
);
