import { ArrowLeft, ArrowRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { FAULT_INFO } from '../../../engine/checks/fault-info';
import { STAGES, VERDICTS } from '../../../engine/model/words';
import { LESSONS } from '../../../lab/lessons';
import { setParams } from '../../state/view';
import { Button } from '../../widgets/Button';
import { Panels } from './panels/Panels';
import { Receipts } from './panels/Receipts';
import { faultsParam, openLab, useParam } from './place';
import { useTemplateScene } from './queries';

const STEPS = LESSONS.flatMap((lesson) =>
  lesson.steps.map((step, index) => ({ lesson, step, number: index + 1 })),
);
const MEANINGS: Record<string, string> = {
  verified: 'The evidence shows that it ran as approved',
  unverifiable: 'The evidence cannot tell',
  violated: 'The evidence shows a broken rule',
};

function goTo({ lesson, number }: (typeof STEPS)[number]): void {
  setParams({ lesson: lesson.id, step: String(number), answer: undefined });
}

export function LessonRoom(): ReactNode {
  const [lessonId, stepNumber = '1', given] = [useParam('lesson'), useParam('step'), useParam('answer')];
  const at = Math.max(
    0,
    STEPS.findIndex(({ lesson, number }) => lesson.id === lessonId && String(number) === stepNumber),
  );
  const { lesson, step, number } = STEPS[at];
  const { scene, isStale } = useTemplateScene(step.template, step.faults);
  const options: readonly string[] = step.asks === 'stage' ? STAGES : VERDICTS;
  const panel = isStale ? undefined : scene?.panels[step.profile];
  const answer = step.asks === 'stage' ? panel?.finding?.stage : panel?.verdict;
  const isRevealed = answer !== undefined && options.includes(given ?? '');
  const next = STEPS[at + 1];
  const explore = (): void =>
    openLab('profiles', { template: step.template, faults: faultsParam(step.faults) });

  return (
    <div className="lab-room" aria-busy={isStale}>
      <section className="lab-lesson" aria-label="Question">
        <div className="stack">
          <div className="row">
            <select
              className="lab-template"
              aria-label="Lesson"
              value={lesson.id}
              onChange={({ target }) => setParams({ lesson: target.value, step: '1', answer: undefined })}
            >
              {LESSONS.map(({ id, title }, index) => (
                <option key={id} value={id}>
                  {index + 1}. {title}
                </option>
              ))}
            </select>
            <span className="muted">
              Step {number} of {lesson.steps.length}
            </span>
            {step.faults.map((fault) => (
              <span key={fault} className="tag fault" title={FAULT_INFO[fault].title}>
                {fault}
              </span>
            ))}
          </div>
          <p className="lab-prose">{step.setting}</p>
        </div>
        <div className="stack">
          <h2>{step.question}</h2>
          <div className="row">
            <fieldset className="lab-answers" aria-label="Your answer">
              {options.map((option) => (
                <Button
                  key={option}
                  className={isRevealed && option === answer ? 'is-answer' : ''}
                  title={MEANINGS[option]}
                  aria-pressed={option === given}
                  onClick={() => setParams({ lesson: lesson.id, step: String(number), answer: option })}
                >
                  {option}
                </Button>
              ))}
            </fieldset>
            <span className="grow" />
            <Button
              icon={ArrowLeft}
              label="Previous step"
              disabled={at === 0}
              onClick={() => goTo(STEPS[at - 1])}
            />
            <Button variant={isRevealed ? 'primary' : 'plain'} onClick={next ? () => goTo(next) : explore}>
              {!next ? 'Try your own' : next.lesson === lesson ? 'Next step' : 'Next lesson'}
              <ArrowRight aria-hidden />
            </Button>
          </div>
          <p className="lab-moral" aria-live="polite">
            {isRevealed ? (
              <>
                <strong className="ink accent">
                  {given === answer ? 'Right:' : 'Not quite. It is'} {step.asks === 'stage' && 'at the '}
                  {answer}.
                </strong>{' '}
                {step.moral}
              </>
            ) : (
              <span className="muted">
                {at === 0 && 'P0 to P3 are four levels of logging. Each panel shows the same payments. '}Read
                the graphs, then choose an answer to reveal the verdicts.
              </span>
            )}
          </p>
        </div>
      </section>
      {scene && <Panels scene={scene} spotlight={step.profile} isVeiled={!isRevealed} />}
      {scene && <Receipts scene={scene} isVeiled={!isRevealed} />}
    </div>
  );
}
