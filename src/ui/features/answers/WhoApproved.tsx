import type { ReactNode } from 'react';
import { counted, formatCount, visible } from '../../../engine/model/text';
import { useCaseQuery } from '../../queries/case';
import { SourceLink } from '../../widgets/SourceLink';
import { answerService, showChains } from './ask';

export function WhoApproved(): ReactNode {
  const approved = useCaseQuery(['approved'], () => answerService.approved()).data;
  return (
    <section className="stack" aria-label="Who approved?">
      <h2>Who approved?</h2>
      <ul className="answer-list">
        {approved?.approvers.map(({ who, allowed, denied, open, example, filter }) => {
          const unanswered =
            example.stage === 'decision' ? `${formatCount(open)} with no answer` : counted(open, 'call');
          const parts = [
            allowed > 0 && `allowed ${formatCount(allowed)}`,
            denied > 0 && `refused ${formatCount(denied)}`,
            open > 0 && unanswered,
          ];
          return (
            <li key={who} className="row">
              <strong className="truncate">{visible(who)}</strong>
              <button type="button" className="link" onClick={() => void showChains(filter ?? {})}>
                {parts.filter(Boolean).join(', ')}
              </button>
              <span className="grow" />
              <SourceLink to={example} />
            </li>
          );
        })}
        {approved?.approvers.length === 0 && <li className="muted">No decision is recorded.</li>}
        {approved?.modes.map(({ mode, calls, example }) => (
          <li key={mode} className="row">
            <span className="truncate" title={visible(mode)}>
              Standing mode <span className="mono">{visible(mode)}</span>
            </span>
            <button
              type="button"
              className="link"
              onClick={() => void showChains({ pivot: { field: 'mode', value: mode } })}
            >
              {counted(calls, 'call')}
            </button>
            <span className="grow" />
            <SourceLink to={example} />
          </li>
        ))}
        {approved?.modes.length === 0 && <li className="muted">No standing mode is recorded.</li>}
      </ul>
    </section>
  );
}
