import './answers.css';
import type { ReactNode } from 'react';
import type { ChainDetail } from '../../../engine/views/chain';
import { useCaseQuery } from '../../queries/case';
import { answerService } from './ask';
import { InstructionItem } from './WhoAsked';

/** The way from the first instruction down to this action. */
export default function ChainAuthority({ chain }: { chain: ChainDetail }): ReactNode {
  const line =
    useCaseQuery(['authority', chain.id], () => answerService.lineOfAuthority(chain.id)).data ?? [];
  if (line.length < 2 && !line.some(({ text, missingParent }) => text || missingParent)) return null;
  return (
    <section className="stack" aria-label="Who asked for this">
      <h3 className="section-title">Who asked</h3>
      <ul className="stack answer-list">
        {line.map((instruction) => (
          <InstructionItem key={instruction.prompt.key} instruction={instruction} />
        ))}
      </ul>
    </section>
  );
}
