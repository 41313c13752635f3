export interface Hunt {
  readonly name: string;
  readonly sql: string;
}

/** Example queries. Each runs on any case, and keeps `chain_id` or `seq` where a row stands for one action. */
export const HUNTS: readonly Hunt[] = [
  {
    name: 'Violations, with their source lines',
    sql: `SELECT rule, stage, field, expected, actual, file, line, chain_id
FROM findings`,
  },
  {
    name: 'Verdicts by operation',
    sql: `SELECT operation, count(*) AS actions,
  count(*) FILTER (verdict = 'violated') AS violated,
  count(*) FILTER (verdict = 'unverifiable') AS unverifiable
FROM chains
GROUP BY operation
ORDER BY violated DESC, actions DESC`,
  },
  {
    name: 'Missing receipts by component',
    sql: `SELECT component, stage AS missing_receipt, count(*) AS actions
FROM chains, unnest(missing) AS lost(stage)
GROUP BY ALL
ORDER BY actions DESC`,
  },
  {
    name: 'Effects that no call claims',
    sql: `SELECT e.timestamp, e.component, e.principal, e.operation, e.target, e.file, e.line, e.seq
FROM events e LEFT JOIN chains c USING (chain_id)
WHERE e.stage = 'effect' AND coalesce(c.tools, 0) = 0
ORDER BY e.seq`,
  },
  {
    name: 'Privileged calls that are not verified',
    sql: `SELECT e.timestamp, e.privilege, e.operation, e.target, c.verdict, chain_id
FROM events e JOIN chains c USING (chain_id)
WHERE e.stage = 'tool' AND e.privilege IS NOT NULL AND c.verdict <> 'verified'
ORDER BY e.seq`,
  },
  {
    name: 'Actions on instructions from outside',
    sql: `SELECT c.timestamp, p.origin, p.source_id, c.operation, c.target, c.verdict, c.chain_id
FROM chains c JOIN events p ON p.seq = c.prompt_seq
WHERE p.origin NOT IN ('user_input', 'system')
ORDER BY c.seq`,
  },
  {
    name: 'A refused target, tried again',
    sql: `SELECT again.timestamp, again.operation, target, again.verdict, again.chain_id
FROM chains again
JOIN (SELECT target, min(seq) AS seq FROM chains WHERE blocked GROUP BY target) refused USING (target)
WHERE again.seq > refused.seq AND NOT again.blocked
ORDER BY again.seq`,
  },
  {
    name: 'Rarest hosts',
    sql: `SELECT regexp_extract(target, '^https?://([^/?#]+)', 1) AS host, count(*) AS events,
  min(timestamp) AS first_seen, min(seq) AS seq
FROM events
WHERE target LIKE 'http%://%'
GROUP BY host
ORDER BY events, host`,
  },
  {
    name: 'Targets with characters beyond ASCII',
    sql: `SELECT timestamp, stage, target, file, line, seq
FROM events
WHERE strlen(target) <> length(target)`,
  },
  {
    name: 'Busiest minutes',
    sql: `SELECT date_trunc('minute', timestamp) AS minute, principal, count(*) AS actions
FROM chains
GROUP BY ALL
ORDER BY actions DESC
LIMIT 50`,
  },
];
