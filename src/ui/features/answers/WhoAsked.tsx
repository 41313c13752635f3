import { type ReactNode, useState } from 'react';
import { counted, formatCount, quote, visible } from '../../../engine/model/text';
import type { Instruction } from '../../../engine/views/answers/asked';
import { useCaseQuery } from '../../queries/case';
import { LogText } from '../../widgets/LogText';
import { SourceLink } from '../../widgets/SourceLink';
import { answerService, showChains } from './ask';

const AUTHORS: Record<string, string> = {
  user_input: 'A person',
  system: 'The system',
  agent_generated: 'An agent',
};
const FIRST_LISTED = 3;

export function InstructionItem({
  instruction,
  children,
}: {
  instruction: Instruction;
  children?: ReactNode;
}): ReactNode {
  const { prompt, text, origin, principal, depth, isInferred, missingParent } = instruction;
  return (
    <li className="instruction" style={{ marginLeft: Math.min(depth, 6) * 14 }}>
      <div className="row">
        <strong className="truncate">
          {depth > 0 && '↳ '}
          {AUTHORS[origin ?? ''] ?? (origin ? `Content from ${origin}` : 'An unrecorded source')}
          {principal && ` (${visible(principal)})`}
        </strong>
        {isInferred && <span className="tag unverifiable">inferred link</span>}
        {children}
        <span className="grow" />
        <SourceLink to={prompt} />
      </div>
      {text ? (
        <LogText text={text.replace(/\s+/g, ' ')} most={240} />
      ) : (
        <span className="muted">Its text is not recorded.</span>
      )}
      {missingParent && (
        <p className="ink unverifiable">
          ? The log of the agent that wrote it
          {missingParent.session && `, session ${quote(missingParent.session)},`} is not loaded.
        </p>
      )}
    </li>
  );
}

export function WhoAsked(): ReactNode {
  const [showsAll, setShowsAll] = useState(false);
  const asked = useCaseQuery(['asked'], () => answerService.asked()).data;
  const shown = asked?.instructions.slice(0, showsAll ? undefined : FIRST_LISTED) ?? [];
  const hidden = (asked?.totalInstructions ?? 0) - shown.length;
  return (
    <section className="stack" aria-label="Who asked?">
      <h2>Who asked?</h2>
      <ul className="stack answer-list">
        {shown.map((instruction) => (
          <InstructionItem key={instruction.prompt.key} instruction={instruction}>
            {instruction.actions > 0 && (
              <button
                type="button"
                className="link"
                onClick={() =>
                  void showChains({ pivot: { field: 'event_id', value: instruction.prompt.eventId } })
                }
              >
                {counted(instruction.actions, 'action')}
              </button>
            )}
          </InstructionItem>
        ))}
      </ul>
      {hidden > 0 && !showsAll && (
        <button type="button" className="link" onClick={() => setShowsAll(true)}>
          {counted(hidden, 'more prompt')}
        </button>
      )}
      {hidden > 0 && showsAll && <p className="muted">And {formatCount(hidden)} more, under Events.</p>}
      {asked?.missingChildren.slice(0, showsAll ? undefined : FIRST_LISTED).map(({ call, session }) => (
        <p key={session} className="callout unverifiable">
          The log of sub-agent <span className="mono">{visible(session)}</span> is not loaded. It was started
          at <SourceLink to={call} />.
        </p>
      ))}
      {asked?.totalInstructions === 0 && asked.unprompted === 0 && (
        <p className="muted">No prompt is recorded.</p>
      )}
      {asked && asked.unprompted > 0 && (
        <p className="muted">No prompt is recorded for {counted(asked.unprompted, 'action')}.</p>
      )}
    </section>
  );
}
