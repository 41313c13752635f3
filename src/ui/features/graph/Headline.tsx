import type { ReactNode } from 'react';
import { counted } from '../../../engine/model/text';
import type { ChainDetail } from '../../../engine/views/chain';
import type { Finding } from '../../../engine/views/claims';
import { chainMatrix } from '../../../engine/views/matrix';
import { verdictSentence } from '../../../engine/views/verdict-sentence';
import { Slot } from '../Slot';
import { Claim } from './Claim';

/** Two digests only say that the arguments differ. Where both records keep them, the arguments show how. */
function withArguments(chain: ChainDetail, finding: Finding): Finding {
  if (finding.field !== 'args_digest') return finding;
  const records = Object.values(chain.events)
    .flat()
    .flatMap((event) => [event, ...event.witnesses]);
  const [expected, actual] = [finding.expected, finding.actual].map(
    (digest) => records.find(({ event }) => event.args_digest === digest && event.arguments)?.event.arguments,
  );
  return expected && actual && expected !== actual ? { ...finding, expected, actual } : finding;
}

export function FindingClaim({ chain, finding }: { chain: ChainDetail; finding: Finding }): ReactNode {
  const values = chainMatrix(chain).flatMap(({ cells }) =>
    Object.values(cells).flatMap((cell) => cell ?? []),
  );
  const isAcrossStages = new Set(finding.events.map(({ stage }) => stage)).size > 1;
  const isInMatrix = values.some(
    ({ mark, field }) =>
      mark && (isAcrossStages || (field === finding.field && finding.rule !== 'witness-binding')),
  );
  const claim = withArguments(chain, finding);
  const showsValues = claim !== finding || (!isInMatrix && finding.field !== 'parent_id');
  return (
    <Claim claim={claim} tone="violated" showsValues={showsValues}>
      <Slot name="findingActions" chain={chain} finding={finding} />
    </Claim>
  );
}

/** The one thing to read first: the first divergence or, with none, a lead and why the verdict is what it is. */
export function Headline({ chain }: { chain: ChainDetail }): ReactNode {
  const [finding] = chain.findings;
  const [lead] = chain.leads;
  const more = [
    chain.findings.length > 1 && counted(chain.findings.length - 1, 'further finding'),
    finding && lead && counted(chain.leads.length, 'lead'),
    !finding && chain.leads.length > 1 && counted(chain.leads.length - 1, 'further lead'),
  ].filter(Boolean);
  return (
    <section className="stack headline" aria-label="Verdict">
      {!finding && lead && <Claim claim={lead} tone="lead" />}
      {finding ? (
        <FindingClaim chain={chain} finding={finding} />
      ) : (
        <p className={`callout ${chain.verdict}`}>{verdictSentence(chain)}</p>
      )}
      {more.length > 0 && <p className="muted">{more.join(' and ')} under the matrix.</p>}
    </section>
  );
}
