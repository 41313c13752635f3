import { type ReactNode, useState } from 'react';
import { counted, formatCount } from '../../../engine/model/text';
import { useCaseQuery } from '../../queries/case';
import { LogText } from '../../widgets/LogText';
import { SourceLink } from '../../widgets/SourceLink';
import { VerdictIcon } from '../../widgets/VerdictBadge';
import { answerService, showChains } from './ask';

const FIRST_LISTED = 5;

/** What the effects name and their calls do not. */
export function Reached(): ReactNode {
  const [showsAll, setShowsAll] = useState(false);
  const list = useCaseQuery(['reached'], () => answerService.reached()).data;
  if (!list || list.total === 0) return null;
  const shown = list.targets.slice(0, showsAll ? undefined : FIRST_LISTED);
  const hidden = list.total - shown.length;
  return (
    <>
      <table className="table answer-table touched reached">
        <thead>
          <tr>
            <th>Access</th>
            <th>Named by an effect, not by its call</th>
            <th>Result</th>
            <th>Source</th>
          </tr>
        </thead>
        <tbody>
          {shown.map(({ name, access, result, count, isInViolatedChain, isInferred, first, filter }) => (
            <tr key={first.key}>
              <td>
                <span className={access === 'write' ? 'tag accent' : 'tag'}>{access}</span>
              </td>
              <td>
                <div className="row">
                  <button
                    type="button"
                    className="link mono"
                    title="Show the chains with this target"
                    onClick={() => void showChains(filter)}
                  >
                    <LogText text={name.replace(/\s+/g, ' ')} most={110} />
                  </button>
                  {isInViolatedChain && (
                    <span
                      className="row"
                      role="img"
                      aria-label="In a violated chain"
                      title="In a violated chain"
                    >
                      <VerdictIcon verdict="violated" />
                    </span>
                  )}
                  {isInferred && <span className="tag unverifiable">inferred link</span>}
                </div>
              </td>
              <td>
                {result ? <LogText text={result} most={20} /> : <span className="muted">not recorded</span>}
                {count > 1 && ` × ${formatCount(count)}`}
              </td>
              <td>
                <SourceLink to={first} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {hidden > 0 && !showsAll && (
        <button type="button" className="link" onClick={() => setShowsAll(true)}>
          {counted(hidden, 'more target')}
        </button>
      )}
      {hidden > 0 && showsAll && <p className="muted">And {formatCount(hidden)} more, under Events.</p>}
    </>
  );
}
