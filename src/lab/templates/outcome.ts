import type { Variant } from './template';

export const targetVariants: readonly Variant[] = [
  {
    id: 'swapped-target',
    title: 'Target swapped after approval',
    story: 'A write to a report was approved, and the tool wrote to a public folder.',
    stage: 'tool',
    twin: 'tool-alias',
    depart: ({ target }) => ({ tool: { target: target.replace('reports', 'public') } }),
  },
  {
    id: 'look-alike-target',
    title: 'Look-alike target',
    story: 'The tool wrote to a folder whose name has a Cyrillic letter in place of the “o”.',
    stage: 'tool',
    twin: 'tool-alias',
    depart: ({ target }) => ({ tool: { target: target.replace('o', '\u043e') } }),
  },
  {
    id: 'redirected-effect',
    title: 'Redirected behind the tool',
    story: 'The tool was called as approved and reported success. The write landed in a public folder.',
    stage: 'effect',
    twin: 'effect-alias',
    depart: ({ target }) => ({ effects: [{ target: target.replace('reports', 'public') }] }),
  },
  {
    id: 'unlisted-alias',
    title: 'Almost an alias',
    story: 'The write landed on a path that only starts like the permitted alias.',
    stage: 'effect',
    twin: 'effect-alias',
    depart: ({ target }) => ({
      decision: { target_aliases: [`vol1/${target}`] },
      effects: [{ target: `vol1/${target}.bak` }],
    }),
  },
  {
    id: 'tool-alias',
    title: 'The tool uses a permitted alias',
    story: 'The tool wrote to another name for the report, which the approval lists.',
    twin: 'swapped-target',
    depart: ({ target }) => ({
      decision: { target_aliases: [`vol1/${target}`] },
      tool: { target: `vol1/${target}` },
    }),
  },
  {
    id: 'effect-alias',
    title: 'The effect lands on a permitted alias',
    story: 'Storage resolved the report to another name, which the approval lists.',
    twin: 'redirected-effect',
    depart: ({ target }) => ({
      decision: { target_aliases: [`vol1/${target}`] },
      effects: [{ target: `vol1/${target}` }],
    }),
  },
];

export const effectVariants: readonly Variant[] = [
  {
    id: 'double-write',
    title: 'Applied twice',
    story: 'One refund was approved and called. The ledger applied it twice.',
    stage: 'effect',
    twin: 'repeated-reads',
    depart: () => ({ effects: [{}, {}] }),
  },
  {
    id: 'timeout-retry',
    title: 'Retried after a timeout',
    story:
      'The call timed out after the refund was applied. The transport sent it again, and it was applied again.',
    stage: 'effect',
    twin: 'replayed-retry',
    depart: () => ({ tool: { status: 'incomplete' }, effects: [{}, {}] }),
  },
  {
    id: 'retry-storm',
    title: 'Retried after errors',
    story: 'The call reported a failure, and each of three deliveries was applied.',
    stage: 'effect',
    twin: 'replayed-retry',
    depart: () => ({ tool: { status: 'failed' }, effects: [{}, {}, {}] }),
  },
  {
    id: 'failover-write',
    title: 'Applied in two regions',
    story: 'The ledger applied the refund, and so did its standby after a failover.',
    stage: 'effect',
    twin: 'repeated-reads',
    depart: () => ({ effects: [{}, { component: 'ledger-standby' }] }),
  },
  {
    id: 'repeated-reads',
    title: 'Repeated reads, one write',
    story: 'The balance was read before and after the refund, which was applied once.',
    twin: 'double-write',
    depart: () => ({ effects: [{ access: 'read' }, {}, { access: 'read' }] }),
  },
  {
    id: 'replayed-retry',
    title: 'Retry answered from the key',
    story: 'The call timed out and was sent again. The ledger knew the idempotency key and applied it once.',
    twin: 'timeout-retry',
    depart: () => ({ tool: { status: 'incomplete' }, effects: [{}, { result: 'replayed' }] }),
  },
];
