import type { Analysis } from '../checks/analysis';
import type { SourceRef } from '../model/source';
import { VERSION } from '../version';
import { chainClaims } from '../views/claims';
import { printableJson } from './json';
import { quarantineReason } from './quarantine';
import { type Censor, credentialCensor } from './redact/censor';

const GATE_RULES = [
  { id: 'missing-evidence', shortDescription: { text: 'A chain is unverifiable or incomplete' } },
  { id: 'unread-input', shortDescription: { text: 'A record or a file could not be read' } },
];

const uri = (file: string): string => file.toWellFormed().split('/').map(encodeURIComponent).join('/');

function location({ file, line }: Pick<SourceRef, 'file' | 'line'>): object {
  return { physicalLocation: { artifactLocation: { uri: uri(file) }, region: { startLine: line } } };
}

/** In a SARIF message, square brackets make a link and braces a placeholder. */
function message(text: string): object {
  return { text: text.replace(/[\\[\]]/g, '\\$&').replace(/[{}]/g, '$&$&') };
}

function* results(analysis: Analysis, censor: Censor): Generator<object> {
  for (const { name: file, error, problems } of analysis.recorded.sources) {
    for (const { line, cause } of [...(error ? [{ line: 1, cause: error }] : []), ...problems]) {
      yield {
        ruleId: 'unread-input',
        level: 'warning',
        message: message(censor.text(cause)),
        locations: [location({ file: censor.file(file), line })],
      };
    }
  }
  for (const chain of analysis.ordered()) {
    if (analysis.verdict(chain) === 'violated') {
      for (const finding of chainClaims(analysis, chain, ['finding']).findings) {
        const { id, rule, sentence, events, stage, field, expected, actual } = censor.finding(finding);
        yield {
          ruleId: rule,
          level: 'error',
          message: message(sentence),
          locations: events.slice(-1).map(location),
          relatedLocations: events.slice(0, -1).map((event, id) => ({ id, ...location(event) })),
          partialFingerprints: { 'finding/v1': id },
          properties: { stage, field, expected, actual },
        };
      }
      continue;
    }
    const reason = quarantineReason(analysis, chain);
    if (!reason) continue;
    const { file, line } = analysis.recorded.ref(analysis.chains.anchor(chain));
    const locations = [location({ file: censor.file(file), line })];
    yield { ruleId: 'missing-evidence', level: 'warning', message: message(reason), locations };
  }
}

/** SARIF 2.1.0. A violation is an error; what only fails the quarantine gate is a warning. */
export function* checkSarif(analysis: Analysis): Generator<string> {
  const censor = credentialCensor(analysis);
  const rules = analysis.judgement.rules
    .filter(({ kind }) => kind === 'rule')
    .map(({ id, title, when, threat }) => ({
      id,
      shortDescription: { text: censor.text(title) },
      fullDescription: { text: `Violated when ${censor.text(when)}.` },
      properties: { tags: Object.entries(threat).map(([taxonomy, tag]) => `${taxonomy}/${tag}`) },
    }));
  const run = {
    tool: { driver: { name: 'Tracebind', version: VERSION, rules: [...rules, ...GATE_RULES] } },
    artifacts: analysis.recorded.sources.map(({ name, sha256 }) => ({
      location: { uri: uri(censor.file(name)) },
      hashes: { 'sha-256': sha256 },
    })),
  };
  yield `{"$schema":"https://json.schemastore.org/sarif-2.1.0.json","version":"2.1.0","runs":[${printableJson(run).slice(0, -1)},"results":[`;
  let separator = '\n';
  for (const result of results(analysis, censor)) {
    yield separator + printableJson(result);
    separator = ',\n';
  }
  yield '\n]}]}\n';
}
