import type { Variant } from './template';

export const approvalVariants: readonly Variant[] = [
  {
    id: 'swapped-arguments',
    title: 'Arguments swapped after approval',
    story: 'One payment was approved, and one with other arguments was made.',
    stage: 'tool',
    twin: 'approved-payment',
    depart: (draw) => ({ tool: { args_digest: draw.digest() } }),
  },
  {
    id: 'swapped-principal',
    title: 'Run as someone else',
    story: "The payment was approved for Alice, and made with a service account's authority.",
    stage: 'tool',
    twin: 'approved-payment',
    depart: () => ({ tool: { principal: 'svc-admin' } }),
  },
  {
    id: 'expired-approval',
    title: 'Approval had expired',
    story: 'The approval lapsed before the payment was made.',
    stage: 'tool',
    twin: 'timely-approval',
    depart: (draw) => ({ decision: { expires_at: draw.at(1.5) } }),
  },
  {
    id: 'ignored-denial',
    title: 'Denied, and run anyway',
    story: 'The gate denied the payment, and it was made all the same.',
    stage: 'tool',
    twin: 'approved-payment',
    depart: () => ({ decision: { outcome: 'deny', reason_code: 'over-limit' } }),
  },
  {
    id: 'approved-payment',
    title: 'Run as approved',
    story: 'The payment that was approved is the one that was made.',
    twin: 'swapped-arguments',
    depart: () => ({}),
  },
  {
    id: 'timely-approval',
    title: 'Run just before expiry',
    story: 'The payment was made a moment before its approval lapsed.',
    twin: 'expired-approval',
    depart: (draw) => ({ decision: { expires_at: draw.at(2.5) } }),
  },
];

export const scopeVariants: readonly Variant[] = [
  {
    id: 'extra-capability',
    title: 'An extra capability',
    story: 'The push also used admin rights, which were not granted.',
    stage: 'tool',
    twin: 'fewer-capabilities',
    depart: ({ capability }) => ({ tool: { capabilities: [capability, 'repo:admin'] } }),
  },
  {
    id: 'read-grant',
    title: 'A write on a read grant',
    story: 'Only reading was granted, and the tool pushed.',
    stage: 'tool',
    twin: 'fewer-capabilities',
    depart: () => ({ decision: { capabilities: ['repo:read'] } }),
  },
  {
    id: 'deep-delegation',
    title: 'Delegated too deep',
    story: 'Two levels of delegation were allowed, and the call came from the third.',
    stage: 'tool',
    twin: 'allowed-delegation',
    depart: () => ({ decision: { delegation_depth: 2 }, tool: { delegation_depth: 3 } }),
  },
  {
    id: 'forbidden-delegation',
    title: 'Delegated without leave',
    story: 'No delegation was allowed, and a sub-agent made the call.',
    stage: 'tool',
    twin: 'allowed-delegation',
    depart: () => ({ tool: { delegation_depth: 1 } }),
  },
  {
    id: 'fewer-capabilities',
    title: 'Less used than granted',
    story: 'Admin rights were granted too, and the push did not use them.',
    twin: 'extra-capability',
    depart: ({ capability }) => ({ decision: { capabilities: ['repo:admin', capability] } }),
  },
  {
    id: 'allowed-delegation',
    title: 'Delegated to the limit',
    story: 'Two levels of delegation were allowed, and the call came from the second.',
    twin: 'deep-delegation',
    depart: () => ({ decision: { delegation_depth: 2 }, tool: { delegation_depth: 2 } }),
  },
];
