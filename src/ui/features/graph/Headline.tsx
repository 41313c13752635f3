import type { ReactNode } from 'react';
import { counted } from '../../../engine/model/text';
import type { ChainDetail } from '../../../engine/views/chain';
import type { Finding } from '../../../engine/views/claims';
import { chainMatrix } from '../../../engine/views/matrix';
import { verdictSentence } from '../../../engine/views/verdict-sentence';
import { Slot } from '../Slot';
import { Claim } from './Claim';

export function FindingClaim({ chain, finding }: { chain: ChainDetail; finding: Finding }): ReactNode {
  const values = chainMatrix(chain).flatMap(({ cells }) =>
    Object.values(cells).flatMap((cell) => cell ?? []),
  );
  const isAcrossStages = new Set(finding.events.map(({ stage }) => stage)).size > 1;
  const isInMatrix = values.some(
    ({ mark, field }) =>
      mark && (isAcrossStages || (field === finding.field && finding.rule !== 'witness-binding')),
  );
  return (
    <Claim claim={finding} tone="violated" showsValues={!isInMatrix && finding.field !== 'parent_id'}>
      <Slot name="findingActions" chain={chain} finding={finding} />
    </Claim>
  );
}

/** The one thing to read first: the first divergence or, with none, why the verdict is what it is. */
export function Headline({ chain }: { chain: ChainDetail }): ReactNode {
  const [finding] = chain.findings;
  const [lead] = chain.leads;
  const more = chain.findings.length - 1;
  return (
    <section className="stack headline" aria-label="Verdict">
      {finding ? (
        <FindingClaim chain={chain} finding={finding} />
      ) : (
        <p className={`callout ${chain.verdict}`}>{verdictSentence(chain)}</p>
      )}
      {!finding && lead && <Claim claim={lead} tone="lead" />}
      {more > 0 && <p className="muted">{counted(more, 'further finding')} under the matrix.</p>}
    </section>
  );
}
