import './answers.css';
import { Lightbulb } from 'lucide-react';
import type { ReactNode } from 'react';
import { counted } from '../../../engine/model/text';
import { useCaseQuery, useSummary } from '../../queries/case';
import { setView } from '../../state/view';
import { showUnclaimed } from '../events/search';
import { answerService, showChains } from './ask';
import { Gaps, ProfileSentence } from './Proof';
import { Touched } from './Touched';
import { WhoApproved } from './WhoApproved';
import { WhoAsked } from './WhoAsked';

function Pointers(): ReactNode {
  const summary = useSummary();
  if (!summary) return null;
  const leads = summary.rules.filter(({ leads }) => leads > 0);
  return (
    <>
      {leads.length > 0 && (
        <ul className="callout lead answer-leads" aria-label="Leads">
          {leads.slice(0, 4).map(({ id, title, leads }) => (
            <li key={id} className="row">
              <Lightbulb className="ink" aria-label="Lead" />
              <button type="button" className="link" onClick={() => void showChains({ rule: id })}>
                {title}
              </button>
              <span className="muted">{counted(leads, 'chain')}</span>
            </li>
          ))}
        </ul>
      )}
      {summary.unclaimedEffects > 0 && (
        <p className="callout">
          No call claims {counted(summary.unclaimedEffects, 'effect')} in the loaded logs.{' '}
          <button type="button" className="link" onClick={showUnclaimed}>
            See them under Events
          </button>
        </p>
      )}
    </>
  );
}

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
