import './answers.css';
import type { ReactNode } from 'react';
import { useCaseQuery } from '../../queries/case';
import { setView } from '../../state/view';
import { answerService } from './ask';
import { Pointers } from './Pointers';
import { Gaps, ProfileSentence } from './Proof';
import { Touched } from './Touched';
import { WhoApproved } from './WhoApproved';
import { WhoAsked } from './WhoAsked';

/** A responder's first four questions, answered once for the case. */
export default function Answers(): ReactNode {
  const coverage = useCaseQuery(['coverage'], () => answerService.coverage()).data;
  return (
    <div className="scroll">
      <div className="answers">
        <div className="stack">
          <Pointers />
          <Touched />
        </div>
        <div className="stack answer-column">
          <WhoAsked />
          <WhoApproved />
          <section className="stack" aria-label="What can this evidence prove?">
            <h2>What can this evidence prove?</h2>
            {coverage && <ProfileSentence coverage={coverage} />}
            {coverage && <Gaps coverage={coverage} most={2} />}
            <button type="button" className="link" onClick={() => setView({ tab: 'coverage' })}>
              Coverage in full
            </button>
          </section>
        </div>
      </div>
    </div>
  );
}
