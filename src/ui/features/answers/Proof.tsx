import type { ReactNode } from 'react';
import { visible } from '../../../engine/model/text';
import { STAGES } from '../../../engine/model/words';
import { PROFILE_INFO } from '../../../engine/profiles/info';
import type { Coverage } from '../../../engine/views/answers/coverage';
import { showChains } from './ask';

const all = new Intl.ListFormat('en-GB');

export function ProfileSentence({ coverage }: { coverage: Coverage }): ReactNode {
  const { highestProfile, stages, chains } = coverage;
  if (chains === 0) return null;
  const { label, name } = PROFILE_INFO[highestProfile];
  return (
    <p>
      The highest profile that it supports is{' '}
      <strong>
        {label}, {name}
      </strong>
      {stages.length > 0 && stages.length < STAGES.length && `, with receipts only for ${all.format(stages)}`}
      .
    </p>
  );
}

export function Gaps({ coverage, most }: { coverage: Coverage; most?: number }): ReactNode {
  const gaps = coverage.gaps.slice(0, most);
  if (gaps.length === 0 && coverage.chains === 0)
    return (
      <p className="callout unverifiable">
        With no action on record, nothing can be checked. Add the agent's transcript, MCP log or spans.
      </p>
    );
  if (gaps.length === 0)
    return <p className="muted">No action lacks a receipt or a field that a rule needs.</p>;
  return gaps.map(({ sentence, collect, filter }) => (
    <div key={sentence} className="callout unverifiable">
      <strong>{sentence}</strong>{' '}
      {filter && (
        <button type="button" className="link" onClick={() => void showChains(filter)}>
          Show
        </button>
      )}
      <ul className="collect" aria-label="Collect next">
        {collect.map((advice) => (
          <li key={advice}>{visible(advice)}</li>
        ))}
      </ul>
    </div>
  ));
}
