import type { ReactNode } from 'react';
import { counted } from '../../../engine/model/text';
import type { RulePreview } from '../../../engine/views/rule-preview';
import { SourceLinks } from '../../widgets/SourceLink';
import { Counts } from './Counts';

interface Props {
  readonly preview: RulePreview;
  readonly isApplied: boolean;
  readonly onLine: (line: number) => void;
}

/** What is wrong with the text in the editor or, if nothing is, what each of its rules matches. */
export function Matches({ preview: { problems, rules }, isApplied, onLine }: Props): ReactNode {
  if (problems.length > 0) {
    return (
      <section className="stack pad" aria-label="Problems">
        <h3>{counted(problems.length, 'problem')}</h3>
        {problems.slice(0, 50).map(({ line, message }) => (
          <p key={`${line} ${message}`} className="callout violated">
            <button type="button" className="link" onClick={() => onLine(line)}>
              Line {line}
            </button>
            : {message}
          </p>
        ))}
        <p className="muted">The case keeps the rules that it has until this text is valid and applied.</p>
      </section>
    );
  }
  if (rules.length === 0) return <p className="pad muted">No hypothesis, host list or budget to count.</p>;
  return (
    <ul className="rule-matches" aria-label="Matches">
      {rules.map((rule) => (
        <li key={rule.id} className="stack pad">
          <div>
            <h3>{rule.title}</h3>
            <span className="mono muted">{rule.id}</span>
          </div>
          <Counts rule={rule} isApplied={isApplied} />
          {rule.examples.map(({ sentence, events }) => (
            <p key={sentence} className="muted">
              {sentence} <SourceLinks to={events} />
            </p>
          ))}
        </li>
      ))}
    </ul>
  );
}
