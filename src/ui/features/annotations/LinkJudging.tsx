import { Check, Link2, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { markOf } from '../../../engine/case/blank';
import type { Casework } from '../../../engine/case/casework';
import { eventSubject, linkSubject } from '../../../engine/case/subjects';
import { BASES } from '../../../engine/model/bases';
import { visible } from '../../../engine/model/text';
import type { Stage } from '../../../engine/model/words';
import type { EventRef } from '../../../engine/views/claims';
import { useSelectedChain } from '../../queries/case';
import { editCasework, useCasework } from '../../state/casework';
import { setView } from '../../state/view';
import { Button } from '../../widgets/Button';
import { SourceLink } from '../../widgets/SourceLink';
import type { SlotProps } from '../feature';
import { AnnotateButtons, NotesAndTags, Signed } from './Annotated';
import { signature, useAnnotating, useAnnotation } from './store';

type Judgement = Casework['judgements'][number];

/** The stages that can cause each stage, the nearest first. */
const CAUSES: Record<Stage, readonly Stage[]> = {
  prompt: ['tool'],
  decision: ['prompt'],
  tool: ['decision', 'prompt'],
  effect: ['tool'],
};

/** Only `auto` weighs links, so that is where the verdicts follow. */
function judge(child: EventRef, parent: EventRef, action: Judgement['action']): void {
  const isReplaced = (other: Judgement): boolean =>
    other.child.key === child.key &&
    (other.parent.key === parent.key ||
      (action === 'confirm' && other.action === 'confirm' && other.parent.stage === parent.stage));
  editCasework(`${action} a link`, ({ judgements }) => ({
    judgements: [
      ...judgements.filter((other) => !isReplaced(other)),
      { child: markOf(child), parent: markOf(parent), action, ...signature() },
    ],
  }));
  useAnnotating.setState({ linking: undefined });
  setView({ profile: 'auto' });
}

export function JudgementLine({ judgement }: { judgement: Judgement }): ReactNode {
  const { action, child, parent } = judgement;
  const withdraw = (): void =>
    editCasework('withdraw a judgement', ({ judgements }) => ({
      judgements: judgements.filter((other) => other !== judgement),
    }));
  return (
    <p>
      {action === 'confirm' ? 'Confirmed' : 'Rejected'}: that the {parent.stage} at {visible(parent.file)}:
      {parent.line} caused the {child.stage} at {visible(child.file)}:{child.line}. <Signed by={judgement} />{' '}
      <button type="button" className="link" onClick={withdraw}>
        Withdraw
      </button>
    </p>
  );
}

export function LinkActions({ event, link }: SlotProps['linkActions']): ReactNode {
  const subject = linkSubject(event, link.parent);
  const { strength, line } = BASES[link.basis];
  return (
    <>
      <div className="row">
        {strength === 'inferred' && (
          <Button icon={Check} onClick={() => judge(event, link.parent, 'confirm')}>
            Confirm
          </Button>
        )}
        {line !== 'solid' && (
          <Button icon={X} onClick={() => judge(event, link.parent, 'reject')}>
            Reject
          </Button>
        )}
        <span className="grow" />
        <span className="muted">This link</span>
        <AnnotateButtons subject={subject} />
      </div>
      <NotesAndTags annotation={useAnnotation(subject)} />
    </>
  );
}

export function EventSection({ event }: SlotProps['eventSection']): ReactNode {
  const subject = eventSubject(event);
  const judgements = useCasework(({ work }) => work.judgements).filter(
    ({ child }) => child.key === event.key,
  );
  const hasNoEdge = !event.link || BASES[event.link.basis].line !== 'solid';
  const canBeCaused = event.stage !== 'prompt' || event.event.origin === 'agent_generated';
  return (
    <section className="stack inspector-section" aria-label="Your work on this event">
      <div className="row">
        <h3 className="section-title grow">Your notes and links</h3>
        <AnnotateButtons subject={subject} />
      </div>
      <NotesAndTags annotation={useAnnotation(subject)} />
      {judgements.map((judgement) => (
        <JudgementLine key={judgement.parent.key} judgement={judgement} />
      ))}
      {event.candidates
        .filter(({ stage }) => CAUSES[event.stage].includes(stage))
        .map((candidate) => (
          <div key={candidate.key} className="row">
            <Button icon={Link2} onClick={() => judge(event, candidate, 'confirm')}>
              Link to this {candidate.stage}
            </Button>
            <SourceLink to={candidate} />
          </div>
        ))}
      {hasNoEdge && canBeCaused && (
        <div>
          <Button icon={Link2} onClick={() => useAnnotating.setState({ linking: event })}>
            Link to a chain…
          </Button>
        </div>
      )}
    </section>
  );
}

/** While a link is being made, offers the selected chain's events as its cause. */
export function LinkingBanner(): ReactNode {
  const child = useAnnotating((state) => state.linking);
  const chain = useSelectedChain();
  if (!child) return null;
  const parents = CAUSES[child.stage].flatMap((stage) => chain?.events[stage].slice(0, 1) ?? []);
  return (
    <section className="callout accent row linking" aria-label="Making a link">
      <span className="grow">
        Select the chain that caused the {child.stage} at <SourceLink to={child} />.
        {chain && parents.length === 0 && ` The selected one has no ${CAUSES[child.stage].join(' or ')}.`}
      </span>
      {parents.map((parent) => (
        <Button key={parent.key} variant="primary" onClick={() => judge(child, parent, 'confirm')}>
          Link to the selected {parent.stage}
        </Button>
      ))}
      <Button onClick={() => useAnnotating.setState({ linking: undefined })}>Stop linking</Button>
    </section>
  );
}
