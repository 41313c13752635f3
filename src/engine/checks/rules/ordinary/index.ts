import type { Rule } from '../../rule';
import { credentialSent } from './credential-sent';
import { externalInstruction } from './external-instruction';
import { refusalBypassed } from './refusal-bypassed';
import { retryAfterTimeout } from './retry-after-timeout';

export const ordinaryLeads: readonly Rule[] = [
  externalInstruction,
  retryAfterTimeout,
  refusalBypassed,
  credentialSent,
];
