import { observedRule } from '../../observed';
import type { Rule } from '../../rule';

const group = 'Agent Control Standard';

/** The reader of an ACS file works these out, since only it sees the signed and hashed messages. */
export const acsRules: readonly Rule[] = [
  observedRule({
    id: 'acs-signature',
    title: 'A signed message was changed',
    kind: 'rule',
    group,
    when: 'the signature on a request, a verdict or a result does not fit its content, and the supplied key is known to be the right one',
    stages: ['prompt', 'decision', 'tool'],
    needs: { tool: ['observations'] },
    limits:
      'Agent and Guardian share an HMAC key, so a valid one does not show which of them wrote the message, and anyone with the key can sign a forgery. No signature shows that a message is true, that a verdict was obeyed, or that no message was removed.',
    threat: { stride: 'T', maestro: 'L5', asi: 'ASI07' },
  }),
  observedRule({
    id: 'acs-chain',
    title: 'The audit chain is broken',
    kind: 'rule',
    group,
    when: 'a head of a chain whose recipe is known does not follow from its request and the head before it: a record was edited, removed or moved',
    stages: ['prompt', 'decision', 'tool'],
    needs: { tool: ['observations'] },
    limits:
      'The chain covers requests and not verdicts. It has no key, so whoever edits an unsigned log can recompute it, and records cut from the end leave no trace. A logger that drops or reorders records breaks it just as an editor does.',
    threat: { stride: 'R', maestro: 'L5', asi: 'ASI10' },
  }),
  observedRule({
    id: 'acs-fail-open',
    title: 'A call went ahead without a decision',
    kind: 'lead',
    group,
    when: 'the Guardian timed out, was unreachable or returned an error, and the call went ahead or the posture would let it. The chain also shows F1',
    stages: ['decision'],
    needs: { tool: ['observations'] },
    limits: 'It does not show what the Guardian would have decided, or that anyone caused the failure.',
    threat: { stride: 'E', maestro: 'L6', asi: 'ASI08', mast: 'FM-3.2' },
  }),
  observedRule({
    id: 'acs-voided-decision',
    title: 'A logged verdict was never applied',
    kind: 'lead',
    group,
    when: 'the agent discarded a verdict, or the verdict took longer than the negotiated timeout. It then neither approves nor denies the call',
    stages: ['decision'],
    needs: { tool: ['observations'] },
    limits:
      'A Guardian’s own log shows only its share of the delay, so a verdict that looks timely there may still have come too late.',
    threat: { stride: 'R', maestro: 'L6', asi: 'ASI08', mast: 'FM-3.3' },
  }),
  observedRule({
    id: 'acs-failure-posture',
    title: 'The session is set to fail open',
    kind: 'lead',
    group,
    when: 'the handshake sets on_decision_failure to proceed. It is raised once, on the first call after the handshake',
    stages: ['decision'],
    needs: { tool: ['observations'] },
    limits:
      'An agent may be stricter than the handshake, and a handshake that names no posture proves neither.',
    threat: { stride: 'E', maestro: 'L6', asi: 'ASI08' },
  }),
  observedRule({
    id: 'acs-unevaluated-hooks',
    title: 'Hooks that the Guardian does not evaluate',
    kind: 'lead',
    group,
    when: 'methods_evaluated lacks one of the six mandatory hooks, or one that the agent offers. It is raised once, on the first call after the handshake',
    stages: ['decision'],
    needs: { tool: ['observations'] },
    limits: 'It marks a blind spot and no lost record. A listed hook may still be allowed by every policy.',
    threat: { stride: 'E', maestro: 'L5', asi: 'ASI02', mast: 'FM-3.2' },
  }),
];
