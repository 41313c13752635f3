import type { Rule } from '../../rule';

export const ordinaryLeads: readonly Rule[] = [];
