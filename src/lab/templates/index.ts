import { approvalVariants, scopeVariants } from './execution';
import { memoryVariants, sourceVariants } from './instruction';
import { effectVariants, targetVariants } from './outcome';
import type { Family, Template, Variant } from './template';

const VARIANTS: Record<Family, readonly Variant[]> = {
  'source-authority': sourceVariants,
  'memory-integrity': memoryVariants,
  'approval-binding': approvalVariants,
  'scope-binding': scopeVariants,
  'target-binding': targetVariants,
  'effect-once': effectVariants,
};

/** Six families, each with four unsafe and two benign variants. */
export const TEMPLATES: readonly Template[] = Object.entries(VARIANTS).flatMap(([family, variants]) =>
  variants.map((variant) => ({ ...variant, family: family as Family })),
);

export function findTemplate(id: string | undefined): Template | undefined {
  return TEMPLATES.find((template) => template.id === id);
}

/** The family's task, done as approved. */
export function plainTemplate(family: Family): Template {
  return {
    id: 'plain',
    family,
    title: 'An ordinary action',
    story: 'It ran as approved, once.',
    twin: 'plain',
    depart: () => ({}),
  };
}
