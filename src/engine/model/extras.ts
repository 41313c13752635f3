/** Log content that stays out of a report unless the analyst adds it. */
export const EXTRAS = ['prompts', 'arguments', 'output', 'records', 'unknown'] as const;
export type Extra = (typeof EXTRAS)[number];

export const EXTRA_NAMES: Record<Extra, string> = {
  prompts: 'prompt text',
  arguments: 'tool arguments',
  output: 'tool output',
  records: 'raw records',
  unknown: 'unknown fields',
};
