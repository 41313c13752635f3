import type { Analysis } from '../checks/analysis';
import { counted } from '../model/text';
import { chainClaims } from '../views/claims';
import { summarise } from '../views/summary';
import { quarantineReason } from './quarantine';
import { type Censor, credentialCensor } from './redact/censor';
import { markup } from './render/markup';

function testCase(suite: string, name: string, body: string): string {
  return `    <testcase classname="tracebind.${suite}" name="${markup(name)}">${body}</testcase>\n`;
}

function chainCase(analysis: Analysis, censor: Censor, chain: number): string {
  const findings =
    analysis.verdict(chain) === 'violated'
      ? chainClaims(analysis, chain, ['finding']).findings.map((finding) => censor.statement(finding))
      : [];
  const name = `${censor.title(chain)} [${analysis.chainId(chain)}]`;
  if (findings.length > 0) {
    const lines = findings.map(({ rule, sentence, events }) =>
      markup(`${rule}: ${sentence} (${events.map(({ file, line }) => `${file}:${line}`).join(', ')})`),
    );
    const [{ rule, sentence }] = findings;
    return testCase(
      'chains',
      name,
      `<failure type="${markup(rule)}" message="${markup(sentence)}">${lines.join('\n')}</failure>`,
    );
  }
  const reason = quarantineReason(analysis, chain);
  return testCase(
    'chains',
    name,
    reason ? `<error type="missing-evidence" message="${markup(reason)}"/>` : '',
  );
}

/** One test case for each chain. Missing evidence is an error and not a skip, which CI would show as a pass. */
export function* checkJunit(analysis: Analysis): Generator<string> {
  const { chains, violated, sources } = summarise(analysis);
  const censor = credentialCensor(analysis);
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
    yield testCase(
      'input',
      censor.file(name),
      `<error type="unread-input" message="${markup(censor.text(cause))}"/>`,
    );
  for (const chain of analysis.ordered()) yield chainCase(analysis, censor, chain);
  yield '  </testsuite>\n</testsuites>\n';
}
