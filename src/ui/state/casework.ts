import { create } from 'zustand';
import { BLANK_CASEWORK } from '../../engine/case/blank';
import type { Casework } from '../../engine/case/casework';
import { service } from '../../worker/client';
import type PremisesService from '../../worker/services/premises';
import { tell, tellFailure } from './alerts';
import { changeCase, useCase } from './case';

interface Step {
  readonly label: string;
  readonly work: Casework;
}

export interface CaseworkState {
  /** Everything that the analyst has added to the open case. Change it through `editCasework`. */
  readonly work: Casework;
  readonly past: readonly Step[];
  readonly future: readonly Step[];
}

const UNDO_STEPS = 200;
const premisesService = service<PremisesService>('premises');

export const useCasework = create<CaseworkState>(() => ({ work: BLANK_CASEWORK, past: [], future: [] }));

/** Starts afresh from stored casework, with nothing to undo. */
export function loadCasework(work: Casework): void {
  useCasework.setState({ work, past: [], future: [] });
}

/** Makes one change that can be undone. With `continues`, a run of changes with one label, such as typing, is one step. */
export function editCasework(
  label: string,
  change: (work: Casework) => Partial<Casework>,
  continues = false,
): void {
  useCasework.setState(({ work, past }) => ({
    work: { ...work, ...change(work) },
    past: continues && past.at(-1)?.label === label ? past : [...past.slice(-UNDO_STEPS), { label, work }],
    future: [],
  }));
}

/** Changes the casework and every earlier and undone version of it. This is no step of the analyst's. */
export function reviseCasework(revise: (work: Casework) => Casework): void {
  const revised = (step: Step): Step => ({ ...step, work: revise(step.work) });
  useCasework.setState(({ work, past, future }) => ({
    work: revise(work),
    past: past.map(revised),
    future: future.map(revised),
  }));
}

function travel(from: 'past' | 'future', to: 'past' | 'future', done: string, verb: string): void {
  const state = useCasework.getState();
  const step = state[from].at(-1);
  tell(step ? `${done}: ${step.label}.` : `There is nothing to ${verb}.`);
  if (!step) return;
  useCasework.setState({
    work: step.work,
    [from]: state[from].slice(0, -1),
    [to]: [...state[to], { ...step, work: state.work }],
  });
}

export const undo = (): void => travel('past', 'future', 'Undone', 'undo');
export const redo = (): void => travel('future', 'past', 'Redone', 'redo');

useCase.subscribe(({ generation }, before) => {
  if (generation !== before.generation) loadCasework(BLANK_CASEWORK);
});

useCasework.subscribe(({ work: { judgements, offsets, rules } }, { work: before }) => {
  if (judgements === before.judgements && offsets === before.offsets && rules === before.rules) return;
  changeCase(() => premisesService.set({ judgements, offsets, rules }), 'premises').catch((error) =>
    tellFailure('apply the change to the analysis', error),
  );
});
