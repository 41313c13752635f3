import { Lightbulb } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { counted } from '../../../engine/model/text';
import { useSummary } from '../../queries/case';
import { setView } from '../../state/view';
import { showUnclaimed } from '../events/search';
import { showChains } from './ask';

const FIRST_LISTED = 4;

/** What the answers leave out, and where to look first. */
export function Pointers(): ReactNode {
  const [showsAll, setShowsAll] = useState(false);
  const summary = useSummary();
  if (!summary) return null;
  const leads = summary.rules.filter(({ leads }) => leads > 0);
  const shown = leads.slice(0, showsAll ? undefined : FIRST_LISTED);
  const files = summary.sources.filter(({ error }) => error).length;
  const unread = [
    files > 0 && counted(files, 'file'),
    summary.rejected > 0 && counted(summary.rejected, 'record'),
  ].filter(Boolean);
  return (
    <>
      {unread.length > 0 && (
        <p className="callout unverifiable">
          These answers leave out {unread.join(' and ')} that could not be read.{' '}
          <button type="button" className="link" onClick={() => setView({ drawer: 'sources' })}>
            See why
          </button>
        </p>
      )}
      {leads.length > 0 && (
        <ul className="callout lead answer-leads" aria-label="Leads">
          {shown.map(({ id, title, leads }) => (
            <li key={id} className="row">
              <Lightbulb className="ink" aria-label="Lead" />
              <button type="button" className="link" onClick={() => void showChains({ rule: id })}>
                {title}
              </button>
              <span className="muted">{counted(leads, 'chain')}</span>
            </li>
          ))}
          {leads.length > shown.length && (
            <li>
              <button type="button" className="link" onClick={() => setShowsAll(true)}>
                {counted(leads.length - shown.length, 'more kind')} of lead
              </button>
            </li>
          )}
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
