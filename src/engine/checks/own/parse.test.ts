import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { judge } from '../../../testing/load';
import { workflow } from '../../../testing/workflow';
import { InputError } from '../../model/limits';
import { ownRules } from '.';
import { parseRules } from './parse';
import { STARTER } from './starter';

const FROZEN = readFileSync(new URL('fixtures/version-1.yaml', import.meta.url), 'utf8');

it('reads the frozen version 1 file as it always has', () => {
  const call = (operation, amount, decision) => ({
    all: { operation },
    tool: { arguments: JSON.stringify({ amount }) },
    decision: { policy_version: '1', decided_by: 'rule', ...decision },
  });
  const cases = [
    [{ prompt: { origin: 'a2a_inbound' } }],
    [{ all: { target: 'invoices/old' }, effect: { target: 'invoices/new' } }],
    [{ all: { target: 'https://a.example.net/' } }],
    [{ all: { target: 'https://example.com/' } }, 'own/allowed-hosts'],
    [call('mail.send')],
    [call('mail.send'), 'own/few-mails'],
    [call('refund', 100)],
    [call('refund', 1), 'own/refunds'],
    [call('payment.make', 501, { decided_by: 'person' })],
    [call('payment.make', 501), 'own/small-payments'],
    [{ all: { target: 'app/.ENV' } }, 'own/no-env-files'],
  ];
  const events = cases.flatMap(([changes], index) => workflow(`n${index}`, changes, 1e12 + index * 1000));
  const { chains } = judge(events, 'auto', ownRules(FROZEN));
  expect(
    chains.map(({ findings, unsure, leads }) => [
      ...new Set([...findings, ...unsure, ...leads].map(({ rule }) => rule)),
    ]),
  ).toEqual(cases.map(([, ...rules]) => rules));
});

it('reads the same from JSON, other line ends and a byte-order mark', () => {
  const { file } = parseRules(FROZEN);
  expect(file.hypotheses).toHaveLength(2);
  for (const text of [
    JSON.stringify(parse(FROZEN), null, '\t'),
    FROZEN.replaceAll('\n', '\r\n'),
    FROZEN.replaceAll('\n', '\r'),
    `\uFEFF${FROZEN}`,
  ])
    expect(parseRules(text)).toEqual({ file, problems: [] });
});

it('accepts the starter, a blank text and empty sections', () => {
  expect(ownRules(STARTER).rules.length).toBeGreaterThan(1);
  for (const text of ['', '\n', 'tracebind_rules: 1\nsettings:\nhypotheses:\n'])
    expect(ownRules(text).rules).toEqual([]);
});

it('keeps a value as it was written', () => {
  const { file } = parseRules(FROZEN.replace('[payment.make, payment.repeat]', '[2026.10, 007, no]'));
  expect(file.hypotheses[0].precondition.fields[0][1].is).toEqual(['2026.10', '007', 'no']);
});

it.each([
  ['tracebind_rules: 1', 'tracebind_rules: 2', 'of version 2, and this Tracebind reads version 1'],
  ['tracebind_rules: 1', 'version: 1', 'starts with tracebind_rules: 1'],
  ['a2a_inbound', 'a2a', '“a2a” is not one of user_input'],
  ['[invoices/old, invoices/new]', '[invoices/old]', 'an entry of aliases must list at least 2'],
  ['"*.example.net"', '*.example.net', 'needs quotes'],
  ['api.example.org', 'https://api.example.org', 'is no host'],
  ['within: 1h', 'within: hourly', '“hourly” is no duration'],
  ['at_most: 100', 'at_most: 1,000', '“1,000” is no number'],
  ['id: no-env-files', 'id: refunds', 'the id “refunds” is taken'],
  ['oracle: ran', 'orakel: ran', '“orakel” is not a key of an entry of hypotheses'],
  ['oracle: ran', 'boundary: tool', 'unique'],
  ['oracle: ran', 'oracle:', 'oracle has no value'],
  ['    oracle: ran', '\toracle: ran', /tab/i],
  ['oracle: ran', 'oracle: !!js/function x', 'tag'],
  [
    '{ at_most: 500 }',
    '{ matches: 500 }',
    '“matches” is not a key of tool.arguments.amount. Its keys are is, is_not',
  ],
  ['{ at_most: 500 }', '{ at_most: lots }', '“lots” is no number, time'],
  ['{ at_most: 500 }', '{}', 'has no test'],
  ['{ at_most: 500 }', '{ recorded: true }', 'List the field under evidence'],
  ['decided_by: person', 'decided_by: human', '“human” is not one of person'],
  ['decision.decided_by', 'decided_by', '“decided_by” is no field'],
  ['decision.decided_by', 'decision.target.host', 'has no parts'],
  ['- decision.decided_by: person', '- {}', 'an entry of any is empty'],
  ['mast: FM-1.1', 'mast: FM-9', '“FM-9” is not one of FM-1.1'],
  ['stride: I, ', ' ', 'stride is missing'],
])('points at the line where %j became %j', (good, bad, message) => {
  const line = FROZEN.slice(0, FROZEN.indexOf(good)).split('\n').length;
  const read = () => ownRules(FROZEN.replace(good, bad));
  expect(read).toThrow(InputError);
  expect(read).toThrow(new RegExp(`^${line}: [^\\n]+$`));
  expect(read).toThrow(message);
});

it('refuses files that would take long or go deep', () => {
  const bomb = Array.from({ length: 12 }, (_, n) => `a${n + 1}: &a${n + 1} [${Array(9).fill(`*a${n}`)}]`);
  for (const rest of [
    `a0: &a0 x\n${bomb.join('\n')}`,
    'hypotheses: &a [*a, *a]',
    `hypotheses: ${'['.repeat(20_000)}${']'.repeat(20_000)}`,
    `#${'x'.repeat(300_000)}`,
  ])
    expect(parseRules(`tracebind_rules: 1\n${rest}`).problems).toHaveLength(1);
});

it('gives rules or problems for any half-typed text, and never throws', async () => {
  const events = workflow();
  await fc.assert(
    fc.property(
      fc.nat(FROZEN.length),
      fc.nat(60),
      fc.constantFrom('', ':', '[', '"', '\n', '- ', '*', '? '),
      (at, cut, typed) => {
        const text = FROZEN.slice(0, at) + typed + FROZEN.slice(at + cut);
        const { problems } = parseRules(text);
        if (problems.length === 0) expect(judge(events, 'auto', ownRules(text)).chains).toHaveLength(1);
        for (const { line, message } of problems) {
          expect(line).toBeGreaterThan(0);
          expect(message).not.toContain('undefined');
        }
      },
    ),
    { seed: 1, numRuns: 80 },
  );
});
