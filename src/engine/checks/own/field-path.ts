import { type Field, isField } from '../../model/contract';
import { STAGES, type Stage } from '../../model/words';

/** A value of one stage's event, written `tool.arguments.amount`. */
export interface FieldPath {
  readonly stage: Stage;
  /** Absent for a field that the contract does not name. */
  readonly field?: Field;
  /** The way into the field's JSON, or into the event's unknown fields. */
  readonly steps: readonly string[];
  /** The path without its stage. */
  readonly name: string;
}

const HOLDS_JSON: readonly string[] = ['arguments', 'output'];

export const isStage = (text: string): text is Stage => STAGES.includes(text as Stage);

export function pathProblem(text: string): string | undefined {
  const [stage, first, ...rest] = text.split('.');
  if (!isStage(stage) || !first || rest.includes(''))
    return `is no field. Write a stage (${STAGES.join(', ')}), a dot and a name, as in tool.operation`;
  if (isField(first) && rest.length > 0 && !HOLDS_JSON.includes(first))
    return `leads into ${first}, which has no parts`;
  return undefined;
}

/** The text must have no `pathProblem`. */
export function parsePath(text: string): FieldPath {
  const [stage, ...steps] = text.split('.') as [Stage, ...string[]];
  const [first, ...rest] = steps;
  const name = steps.join('.');
  return isField(first) ? { stage, field: first, steps: rest, name } : { stage, steps, name };
}

/** What lies at the end of the steps. `*` takes every member of a list, and a key may itself have dots. */
export function follow(value: unknown, steps: readonly string[]): unknown {
  if (steps.length === 0) return value ?? undefined;
  if (typeof value !== 'object' || value === null) return undefined;
  if (steps[0] === '*') return Object.values(value).flatMap((member) => follow(member, steps.slice(1)));
  for (let length = 1; length <= steps.length; length++) {
    const key = length === 1 ? steps[0] : steps.slice(0, length).join('.');
    if (Object.hasOwn(value, key)) return follow(Reflect.get(value, key), steps.slice(length));
  }
  return undefined;
}
