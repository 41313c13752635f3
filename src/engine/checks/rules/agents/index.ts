import type { Rule } from '../../rule';

export const agentProtocolRules: readonly Rule[] = [];
