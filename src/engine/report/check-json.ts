import type { Analysis } from '../checks/analysis';
import { faultsIn } from '../checks/faults';
import { BLOCKED, COMPLETE, HAS_LEAD, RESTS_ON_ANALYST, stagesIn } from '../checks/judge';
import { byStage } from '../views/chain';
import { chainClaims, type Statement } from '../views/claims';
import { summarise } from '../views/summary';
import { printableJson } from './json';
import { type Censor, credentialCensor } from './redact/censor';

function statementJson({ events, ...statement }: Statement): object {
  return {
    ...statement,
    evidence: events.map(({ eventId, file, line }) => ({ event_id: eventId, file, line })),
  };
}

function chainJson(analysis: Analysis, censor: Censor, chain: number): object {
  const { judgement, chains, recorded } = analysis;
  const flags = judgement.flags[chain];
  const hasClaims = judgement.violatedAt[chain] !== 0 || flags & HAS_LEAD;
  const claims = hasClaims ? chainClaims(analysis, chain, ['finding', 'lead']) : undefined;
  return {
    id: analysis.chainId(chain),
    verdict: analysis.verdict(chain),
    complete: (flags & COMPLETE) !== 0,
    blocked: (flags & BLOCKED) !== 0,
    rests_on_analyst: flags & RESTS_ON_ANALYST ? true : undefined,
    events: byStage((stage) =>
      chains
        .members(stage)
        .all(chain)
        .map((row) => censor.value(recorded.eventId(row), 'id')),
    ),
    findings: claims?.findings.map((claim) => statementJson(censor.finding(claim))) ?? [],
    cannot_tell: judgement.unsureRules(chain),
    missing: stagesIn(judgement.missing[chain]),
    faults: faultsIn(judgement.faults[chain]),
    leads: claims?.leads.map((claim) => statementJson(censor.statement(claim))) ?? [],
  };
}

/** `check --format json`, in pieces, one chain to a line. The sources must have been hashed. */
export function* checkJson(analysis: Analysis): Generator<string> {
  const {
    sources,
    rules: _rules,
    skews,
    profile,
    unclaimedEffects,
    withLeads,
    ...counts
  } = summarise(analysis);
  const censor = credentialCensor(analysis);
  const head = {
    version: 1,
    profile,
    sources: sources.map(
      ({ name, sha256, format, records, events, rejected, used, ignored, error, problems, notices }) => ({
        ...{ name: censor.file(name), sha256, format, records, events, rejected, used },
        ignored: Object.fromEntries(Object.entries(ignored).map(([why, count]) => [censor.text(why), count])),
        error: error && censor.text(error),
        problems: problems.map(({ line, cause }) => ({ line, cause: censor.text(cause) })),
        notices: notices.map(({ rule, sentence, at }) => ({
          rule,
          sentence: censor.text(sentence),
          line: at?.line,
        })),
      }),
    ),
    summary: { ...counts, with_leads: withLeads, unclaimed_effects: unclaimedEffects },
    clock_offsets: skews.map(({ component, against, leastOffsetMs }) => ({
      component: censor.text(component),
      against: censor.text(against),
      least_offset_ms: leastOffsetMs,
    })),
  };
  yield `${printableJson(head, 2).slice(0, -2)},\n  "chains": [`;
  let separator = '\n';
  for (const chain of analysis.ordered()) {
    yield `${separator}    ${printableJson(chainJson(analysis, censor, chain))}`;
    separator = ',\n';
  }
  yield '\n  ]\n}\n';
}
