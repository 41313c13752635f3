import type { Rule } from '../../rule';

export const mcpRules: readonly Rule[] = [];
