import type { ImportedEvent } from '../format';

/** Tells `witness-binding` that a gate stood between the proposal and the run, so that the two may differ. */
export function noteChange(event: ImportedEvent, sentence: string): void {
  event.observations = [{ rule: 'witness-binding', answer: 'lead', sentence }];
}
