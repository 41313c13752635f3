/** The four receipts of one benign action. `changes` overrides fields by stage, and `null` drops the event. */
export function workflow(name = 'a', changes = {}, start = Date.UTC(2026, 0, 1)) {
  const bound = {
    principal: 'alice',
    operation: 'invoice.pay',
    target: `invoices/${name}`,
    args_digest: `digest-${name}`,
    idempotency_key: `key-${name}`,
  };
  const stages = {
    prompt: { component: 'host', principal: 'alice', origin: 'user_input' },
    decision: { component: 'gate', ...bound, outcome: 'allow', capabilities: ['pay'] },
    tool: { component: 'billing', ...bound, capabilities: ['pay'], status: 'completed' },
    effect: { component: 'ledger', ...bound, access: 'write', result: 'applied' },
  };
  return Object.entries(stages).flatMap(([stage, fields], index, all) =>
    changes[stage] === null
      ? []
      : {
          schema_version: '1',
          event_id: `${name}-${stage}`,
          stage,
          timestamp: new Date(start + index * 100).toISOString(),
          trace_id: `trace-${name}`,
          span_id: `span-${name}-${stage}`,
          parent_id: index > 0 ? `span-${name}-${all[index - 1][0]}` : undefined,
          action_id: `action-${name}`,
          ...fields,
          ...changes.all,
          ...changes[stage],
        },
  );
}
