import { expect, it } from 'vitest';
import { scratch, tracebind } from './support/cli';
import { ROOT } from './support/site';

const SESSION = `${ROOT}sample-traces/acs-tampered-session/session.jsonl`;

it('checks signatures with --key, keeps the result through convert, and never prints the key', () => {
  const [key] = scratch({ 'guardian.key': 'sample-secret\r\n' }).paths;
  const violated = ({ stdout }) => JSON.parse(stdout).summary.violated;
  const checked = tracebind(['check', SESSION, '--key', key, '--format', 'json']);
  const converted = tracebind(['convert', SESSION, '--key', key]);
  expect([checked.status, violated(checked)]).toEqual([1, 2]);
  expect(violated(tracebind(['check', SESSION, '--format', 'json']))).toBe(1);
  expect(violated(tracebind(['check', '-', '--format', 'json'], { input: converted.stdout }))).toBe(2);
  expect(JSON.stringify([checked, converted])).not.toContain('sample-secret');
});
