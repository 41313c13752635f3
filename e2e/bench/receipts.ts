import { generated } from './measure';

const PEOPLE = [
  'alice@example.org',
  'bjørn@example.org',
  'chloé@example.org',
  '美咲@example.org',
  'dmitri@example.org',
];
const OPERATIONS = [
  'invoice.pay',
  'ticket.close',
  'file.write',
  'mail.send',
  'deploy.start',
  'record.update',
];
const INTERLEAVED = 50;

function seeded(seed) {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) | 0;
    return (Math.imul(state ^ (state >>> 15), 0x2c1b3c6d) >>> 0) / 2 ** 32;
  };
}

/** 1% of workflows have a changed binding, 0.2% a lost decision and 0.2% an effect with no parent. */
function workflow(index, random, planted) {
  const hex = (digits) =>
    Array.from({ length: digits / 8 }, () =>
      Math.floor(random() * 2 ** 32)
        .toString(16)
        .padStart(8, '0'),
    ).join('');
  const pick = (values) => values[Math.floor(random() * values.length)];
  const shared = {
    schema_version: '1',
    trace_id: hex(32),
    action_id: `act-${hex(16)}`,
    principal: pick(PEOPLE),
  };
  const bound = {
    operation: pick(OPERATIONS),
    target: `https://api.example.org/${pick(['accounts', 'tickets', 'fichiers-partagés'])}/${hex(8)}`,
    args_digest: `sha256:${hex(64)}`,
    idempotency_key: `idem-${hex(16)}`,
  };
  const scope = { capabilities: [`${bound.operation}:run`], delegation_depth: 1 };
  const stages = [
    { stage: 'prompt', component: `host-${index % 3}`, origin: 'user_input', source_id: `msg-${hex(16)}` },
    {
      stage: 'decision',
      component: 'policy-gate',
      ...bound,
      ...scope,
      outcome: 'allow',
      policy_version: '2026.12',
    },
    { stage: 'tool', component: `server-${index % 7}`, ...bound, ...scope, status: 'completed' },
    { stage: 'effect', component: `audit-${index % 2}`, ...bound, access: 'write', result: 'applied' },
  ];
  let parent = undefined as string | undefined;
  const events = stages.map((fields, step) => {
    const timestamp = new Date(Date.UTC(2026, 11, 1) + index * 40 + step * 500).toISOString();
    const event = {
      event_id: `evt-${hex(24)}`,
      timestamp,
      ...shared,
      span_id: hex(16),
      parent_id: parent,
      ...fields,
    };
    parent = event.span_id;
    if (random() < 0.3) event.region = pick(['eu-west-1', 'us-east-2']);
    if (random() < 0.03) event.labels = { note: 'said "ok"\n', retry: 0.5 };
    return event;
  });
  const fate = random();
  if (fate < 0.01) planted.changes++;
  if (fate < 0.005) events[2].args_digest = events[3].args_digest = `sha256:${hex(64)}`;
  else if (fate < 0.01) events[3].target += '-copy';
  else if (fate < 0.012) events[3].parent_id = undefined;
  else if (fate < 0.014) events[1] = undefined;
  return events;
}

function* lines(count, seed, planted = { changes: 0 }) {
  const random = seeded(seed);
  for (let first = 0, written = 0; written < count; first += INTERLEAVED) {
    const group = Array.from({ length: INTERLEAVED }, (_, offset) =>
      workflow(first + offset, random, planted),
    );
    for (const event of [0, 1, 2, 3].flatMap((step) => group.map((events) => events[step]))) {
      if (!event) continue;
      const entries = Object.entries(event);
      const turn = Math.floor(random() * 4) * 3;
      yield `${JSON.stringify(Object.fromEntries([...entries.slice(turn), ...entries.slice(0, turn)]))}\n`;
      if (++written % 100_000 === 50_000) yield '{"event_id":"cut-off","stage":"to\n';
    }
  }
}

/** A file of about this many receipts, with varied key order, non-ASCII text, unknown fields and a few bad lines. */
export const receiptsFile = (count, seed = 1) =>
  generated(`receipts-${count}-${seed}.jsonl`, lines(count, seed));

/** How many workflows of that file have a changed binding. */
export function plantedChanges(count, seed = 1) {
  const planted = { changes: 0 };
  for (const _line of lines(count, seed, planted));
  return planted.changes;
}

/** The arguments that cut one minute out of such a file. */
export const ONE_MINUTE = ['--since', '2026-12-01T00:01:00Z', '--until', '2026-12-01T00:02:00Z'];
