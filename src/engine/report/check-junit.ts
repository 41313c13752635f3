import type { Analysis } from '../checks/analysis';
import { counted, visible } from '../model/text';
import { chainClaims } from '../views/claims';
import { chainTitle } from '../views/labels';
import { summarise } from '../views/summary';
import { quarantineReason } from './quarantine';

/** XML cannot hold control characters even escaped, so they are spelled out. */
function xml(text: string): string {
  return visible(text.toWellFormed())
    .replace(/[\uFFFE\uFFFF]/g, '\uFFFD')
    .replace(/[<>&"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

function testCase(suite: string, name: string, body: string): string {
  return `    <testcase classname="tracebind.${suite}" name="${xml(name)}">${body}</testcase>\n`;
}

function chainCase(analysis: Analysis, chain: number): string {
  const name = `${chainTitle(analysis, chain)} [${analysis.chainId(chain)}]`;
  if (analysis.verdict(chain) === 'violated') {
    const { findings } = chainClaims(analysis, chain, ['finding']);
    const lines = findings.map(({ rule, sentence, events }) =>
      xml(`${rule}: ${sentence} (${events.map(({ file, line }) => `${file}:${line}`).join(', ')})`),
    );
    const [{ rule, sentence }] = findings;
    return testCase(
      'chains',
      name,
      `<failure type="${xml(rule)}" message="${xml(sentence)}">${lines.join('\n')}</failure>`,
    );
  }
  const reason = quarantineReason(analysis, chain);
  return testCase('chains', name, reason ? `<error type="missing-evidence" message="${xml(reason)}"/>` : '');
}

/** One test case for each chain. Missing evidence is an error and not a skip, which CI would show as a pass. */
export function* checkJunit(analysis: Analysis): Generator<string> {
  const { chains, violated, sources } = summarise(analysis);
  const inputErrors = sources
    .filter(({ error, rejected }) => error || rejected > 0)
    .map(({ name, error, rejected }) => [name, error ?? `${counted(rejected, 'record')} rejected`]);
  if (chains === 0) inputErrors.push(['evidence', 'no chain was found']);
  const quarantined = analysis
    .ordered()
    .filter((chain) => analysis.verdict(chain) !== 'violated' && quarantineReason(analysis, chain));
  const counts = `tests="${chains + inputErrors.length}" failures="${violated}" errors="${quarantined.length + inputErrors.length}"`;
  yield `<?xml version="1.0" encoding="UTF-8"?>\n<testsuites ${counts}>\n  <testsuite name="tracebind" ${counts}>\n`;
  for (const [name, cause] of inputErrors)
    yield testCase('input', name, `<error type="unread-input" message="${xml(cause)}"/>`);
  for (const chain of analysis.ordered()) yield chainCase(analysis, chain);
  yield '  </testsuite>\n</testsuites>\n';
}
