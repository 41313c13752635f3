import { INSPECTIONS } from './inspection';
import { PAIRS } from './payments';
import type { Scenario } from './scenario';

/** In the order in which they are played. */
export const SCENARIOS: readonly Scenario[] = [
  ...INSPECTIONS,
  ...PAIRS.flatMap(({ unsafe, twin }) => [twin, unsafe]),
];

export function scenarioNamed(name: string): Scenario {
  const scenario = SCENARIOS.find(({ id }) => id === name);
  if (!scenario) throw new Error(`There is no scenario "${name}".`);
  return scenario;
}
