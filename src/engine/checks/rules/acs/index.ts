import type { Rule } from '../../rule';

export const acsRules: readonly Rule[] = [];
