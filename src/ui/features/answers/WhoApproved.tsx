import type { ReactNode } from 'react';
import { clip, counted, formatCount, visible } from '../../../engine/model/text';
import { useCaseQuery } from '../../queries/case';
import { SourceLink } from '../../widgets/SourceLink';
import { answerService, showChains } from './ask';

export function WhoApproved(): ReactNode {
  const approved = useCaseQuery(['approved'], () => answerService.approved()).data;
  return (
    <section className="stack" aria-label="Who approved?">
      <h2>Who approved?</h2>
      <ul className="answer-list approvers">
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
              <span className="grow">
                <strong>{visible(clip(who, 80))}</strong>{' '}
                <button type="button" className="link" onClick={() => void showChains(filter ?? {})}>
                  {parts.filter(Boolean).join(', ')}
                </button>
              </span>
              <SourceLink to={example} />
            </li>
          );
        })}
        {approved?.approvers.length === 0 && <li className="muted">No decision is recorded.</li>}
        {approved?.modes.map(({ mode, calls, example }) => (
          <li key={mode} className="row">
            <span className="grow">
              Standing mode <span className="mono">{visible(clip(mode, 80))}</span>{' '}
              <button
                type="button"
                className="link"
                onClick={() => void showChains({ pivot: { field: 'mode', value: mode } })}
              >
                {counted(calls, 'call')}
              </button>
            </span>
            <SourceLink to={example} />
          </li>
        ))}
        {approved?.modes.length === 0 && <li className="muted">No standing mode is recorded.</li>}
      </ul>
    </section>
  );
}
