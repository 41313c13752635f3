import { describe, expect, it } from 'vitest';
import { expectRoundTrip, jsonl, judge, load } from '../../../testing/load';
import { workflow } from '../../../testing/workflow';
import { describeCall } from '../../ingest/calls/describe';

const [TRACE, SPAN] = ['a1'.repeat(16), 'b2'.repeat(8)];
const TRACED = `traceparent=00-${TRACE}-${SPAN}-01`;
const TIME = '2026-01-01T10:00:01Z';

function answer({ findings, unsure }) {
  const has = (claims) => claims.some(({ rule }) => rule === 'effect-once');
  return has(findings) ? 'violated' : has(unsure) ? 'cannot tell' : 'holds';
}

describe('two imported writes of one call', () => {
  const tool = {
    schema_version: '1',
    event_id: 't',
    stage: 'tool',
    component: 'shell',
    timestamp: TIME,
    trace_id: TRACE,
    span_id: SPAN,
  };
  const twice = (record) => jsonl([1, 2].map(record));
  const trail = (eventName, parameters, more = (_n) => ({})) =>
    twice((n) => ({
      eventTime: TIME,
      eventSource: 'aws.test',
      eventName,
      eventID: `e${n}`,
      requestID: `r${n}`,
      awsRegion: 'north',
      userAgent: TRACED,
      requestParameters: { name: 'a', ...parameters },
      ...more(n),
    }));
  const made = (n) => ({ responseElements: { messageId: `m${n}` } });
  const patches = (requestObject?) =>
    twice((n) => ({
      auditID: `a${n}`,
      verb: 'patch',
      userAgent: TRACED,
      requestReceivedTimestamp: TIME,
      objectRef: { resource: 'pods', name: 'web' },
      responseStatus: { code: 200 },
      requestObject,
    }));
  const line = (text, who = 'ann@a', pid = 1) => `2026-01-01 10:00:01 UTC [${pid}] ${who} LOG:  ${text}\n`;
  const said = (...all) => all.map((sql) => line(`statement: ${sql} /*${TRACED}*/`)).join('');
  const run = (sql, databases = ['a', 'a']) =>
    said('SELECT 1') +
    databases.map((name, n) => line(`statement: ${sql} /*${TRACED}*/`, `ann@${name}`, n)).join('');
  const ADD = 'INSERT INTO t VALUES (1)';
  const inSchemas = (sql) => said('SET search_path = a', sql, 'SET search_path = b', sql);
  const audited = [1, 2]
    .map((id) => line(`AUDIT: SESSION,${id},1,WRITE,INSERT,,,${ADD} /*${TRACED}*/,<none>`))
    .join('');
  const misc = (command, who?) => line(`AUDIT: SESSION,1,1,MISC,${command},,,${command},<none>`, who, 9);
  const requests = (...all) =>
    jsonl(
      all.map(([verb, requestObject, subresource], n) => ({
        auditID: `a${n}`,
        verb,
        userAgent: TRACED,
        requestReceivedTimestamp: TIME,
        objectRef: { resource: 'pods', name: 'web', subresource },
        responseStatus: { code: 200 },
        requestObject,
      })),
    );
  const [off, on] = [0, 1].map((replicas) => ['patch', { replicas }]);

  // biome-ignore format: a table
  it.each([
    ['a hidden message', trail('Publish', { message: 'HIDDEN_DUE_TO_SECURITY_REASONS' }, made), 'cannot tell'],
    ['a logged message', trail('Publish', { message: 'hello' }, made), 'violated'],
    ['batches of unlogged keys', trail('DeleteObjects', { delete: '' }), 'cannot tell'],
    ['one logged key', trail('DeleteObject', { key: 'k' }), 'violated'],
    ['patches with no body', patches(), 'cannot tell'],
    ['patches with one body', patches({ spec: {} }), 'violated'],
    ['two regions', trail('CreateQueue', {}, (n) => ({ awsRegion: `region-${n}` })), 'holds'],
    ['one region', trail('CreateQueue', {}), 'violated'],
    ['two databases', run('DROP TABLE t', ['a', 'b']), 'holds'],
    ['one database', run('DROP TABLE t'), 'violated'],
    ['pgaudit with no transaction statements', audited, 'cannot tell'],
    ['pgaudit with settings only', misc('SET') + audited, 'cannot tell'],
    ["pgaudit with another role's transactions", misc('BEGIN', 'bob@a') + audited, 'cannot tell'],
    ['pgaudit with transaction statements', misc('BEGIN') + audited, 'violated'],
    ['a log of writes only', said(ADD, ADD), 'cannot tell'],
    ['a log of writes only, with their commits', said(`BEGIN; ${ADD}; COMMIT`, `BEGIN; ${ADD}; COMMIT`), 'violated'],
    ['a log of every duration', line(`duration: 0.4 ms  statement: ${ADD} /*${TRACED}*/`).repeat(2), 'violated'],
    ['an insert that yields on conflict', run(`${ADD} ON CONFLICT DO NOTHING`), 'cannot tell'],
    ['a delete in batches', run('DELETE FROM t WHERE id IN (SELECT id FROM t LIMIT 100)'), 'cannot tell'],
    ['an insert after a table that may exist', run(`CREATE TABLE IF NOT EXISTS t (n int); ${ADD}`), 'violated'],
    ['two schemas', said('SET search_path = a', ADD, 'SET search_path = b', ADD), 'holds'],
    ['one schema', said('SET search_path = a', ADD, 'SET search_path = a', ADD), 'violated'],
    ['one schema in two spellings', said('SET search_path = A', ADD, `SET search_path TO 'a'`, ADD), 'violated'],
    ['the default schema, then by name', said('SELECT 1', ADD, 'SET search_path = "$user", public', ADD), 'violated'],
    ['a schema that is reset', said('SELECT 1', ADD, 'SET search_path = a', 'RESET ALL', ADD), 'violated'],
    ['a schema for one transaction', said('BEGIN', 'SET LOCAL search_path = a', ADD, 'COMMIT', ADD), 'holds'],
    ['a schema for an earlier transaction', said('SELECT 1', ADD, 'BEGIN', 'SET LOCAL search_path = a', 'COMMIT', ADD), 'violated'],
    ['two schemas by function', said(...['a', 'b'].flatMap((name) => [`SELECT set_config('search_path', '${name}', false)`, ADD])), 'holds'],
    ['a table that names its schema', inSchemas('INSERT INTO s.t VALUES (1)'), 'violated'],
    ['a table that is filled from two schemas', inSchemas('INSERT INTO s.t SELECT * FROM u'), 'holds'],
    ['a retry with a comment of its own', said('SELECT 1', `/* try 1 */ ${ADD}`, `/* try 2 */ ${ADD};`), 'violated'],
    ['two texts that look like comments', said('SELECT 1', ...[1, 2].map((n) => `INSERT INTO t VALUES ('/* ${n} */')`)), 'holds'],
    ['an insert that was deleted', said('SELECT 1', ADD, 'DELETE FROM t', ADD), 'cannot tell'],
    ['a batch that was sent again', said('SELECT 1', ADD, 'INSERT INTO t VALUES (2)', ADD), 'violated'],
    ['a state that is set back', requests(off, on, off), 'cannot tell'],
    ['a state that is set twice', requests(on, off, off), 'violated'],
    ['two sessions in a container', requests(['create', undefined, 'exec'], ['create', undefined, 'exec']), 'cannot tell'],
    ['two values of a secret', trail('PutSecretValue', {}), 'cannot tell'],
    ['copies of unlogged rows', run('COPY t FROM STDIN'), 'cannot tell'],
    ['masked passwords', run("ALTER ROLE r PASSWORD 'p'"), 'cannot tell'],
  ])('%s', async (_name, log, expected) => {
    const { chains } = await load({ calls: jsonl([tool]), log });
    expect(chains.map(answer)).toEqual([expected]);
  });

  const [first, second] = patches({ spec: {} }).trim().split('\n');
  const inCluster = (log) => JSON.stringify({ resourceId: 'north', properties: { log } });
  const deleted = (client) =>
    `::1 - ann [01/Jan/2026:10:00:01 +0000] "DELETE /a HTTP/1.1" 200 2 "-" "${client}" ${TRACED}\n`;
  const inserted = (pid) => said('SELECT 1') + line(`statement: ${ADD} /*${TRACED}*/`, 'ann@a', pid);
  it.each([
    ['audit logs that name no cluster', first, second, 'cannot tell'],
    ['audit logs of one cluster', inCluster(first), inCluster(second), 'violated'],
    ['exports of which one holds both', first, `${first}\n${second}`, 'violated'],
    ['exports of which one holds both, the later first', second, `${first}\n${second}`, 'violated'],
    ['logs of two databases', inserted(2), inserted(3), 'cannot tell'],
    ['logs of a proxy and its server', deleted('curl'), deleted('proxy'), 'cannot tell'],
    ['files of one trail', ...trail('CreateQueue', {}).trim().split('\n'), 'violated'],
  ])('in two %s', async (_name, a, b, expected) => {
    const files = { calls: jsonl([tool]), a, b };
    const { chains, events } = await load(files);
    expect(chains.map(answer)).toEqual([expected]);
    expect(chains[0].leads.some(({ rule }) => rule === 'effect-once')).toBe(expected !== 'violated');
    const converted = jsonl(events);
    const again = await load({ converted });
    expect(again.chains.map(answer)).toEqual([expected]);
    expect((await load({ twice: jsonl(again.events) })).chains.map(answer)).toEqual([expected]);
    const beside = await load({ ...files, converted });
    expect([beside.chains.map(answer), beside.analysis.folding.conflicts.size]).toEqual([[expected], 0]);
  });

  const audit = (...all) =>
    jsonl(all.map((fields, n) => ({ ...JSON.parse(first), auditID: `a${n}`, ...fields })));
  const of = (uid, verb = 'patch') => ({ verb, responseObject: { metadata: { uid } } });
  const by = (uid) => ({ user: { username: 'deployer', uid } });
  const gone = (uid) => ({ verb: 'delete', responseObject: { kind: 'Status', details: { uid } } });
  const unrelated = (fields) => ({ ...fields, userAgent: 'a controller' });
  const create = { verb: 'create' };
  // biome-ignore format: a table
  it.each([
    ['two objects of one name', audit(of('u1'), of('u2')), 'cannot tell'],
    ['two objects that others wrote to as well', audit(unrelated(of('u2')), of('u1'), unrelated(of('u2')), of('u2')), 'cannot tell'],
    ['two deleted objects of one name', audit(gone('u1'), gone('u2')), 'cannot tell'],
    ['two users of one name', audit(by('u1'), by('u2')), 'cannot tell'],
    ['an object that is made while it exists', audit(create, create), 'cannot tell'],
    ['one object and one user', audit({ ...of('u1'), ...by('u3') }, { ...of('u1'), ...by('u3') }), 'violated'],
    ['an object that was replaced before', audit(...[gone('u1'), of('u2', 'create')].map(unrelated), of('u2'), of('u2')), 'violated'],
    ['an object that is made again after it was deleted', audit(create, unrelated(gone('u1')), create), 'violated'],
  ])('in one audit log with %s', async (_name, log, expected) => {
    const loaded = await load({ calls: jsonl([tool]), log });
    expect(loaded.chains.map(answer)).toEqual([expected]);
    await expectRoundTrip(loaded);
  });

  const PATCH = 'patch pod web -p {}';
  // biome-ignore format: a table
  it.each([
    [{ command: `kubectl --context eu ${PATCH} && kubectl --context=us ${PATCH}` }, 'cannot tell'],
    [{ command: `for c in eu us; do kubectl --context "$c" ${PATCH}; done` }, 'cannot tell'],
    [{ command: `kubectl ${PATCH}; KUBECONFIG=us.yaml kubectl ${PATCH}` }, 'cannot tell'],
    [{ command: `kubectl ${PATCH}; kubectl config use-context us; kubectl ${PATCH}` }, 'cannot tell'],
    [{ name: 'web', clusters: ['eu', 'us'] }, 'cannot tell'],
    [{ command: `kubectl --context eu ${PATCH} && kubectl --context eu ${PATCH}` }, 'violated'],
    [{ command: `kubectl --context "$CLUSTER" ${PATCH}` }, 'violated'],
    [{ command: `kubectl ${PATCH}` }, 'violated'],
    [{ name: 'web', clusters: ['eu'] }, 'violated'],
  ])('in one audit log, for a call with %j: %s', async (args, expected) => {
    const call = { ...tool, source_format: 'otlp', ...describeCall('deploy', args) };
    const { chains } = await load({ calls: jsonl([call]), log: `${first}\n${second}` });
    expect(chains.map(answer)).toEqual([expected]);
  });

  const pay = { account: 'elm', amount: 5 };
  const CURL = 'curl -s --retry 2 -d \'{"a":1}\' https://api.test/accounts/elm/payments';
  // biome-ignore format: a table
  it.each([
    ['pay_invoice', pay, 'violated'],
    ['http_request', { method: 'POST', url: 'https://api.test/accounts/elm/payments' }, 'violated'],
    ['Bash', { command: `${CURL} | jq .id` }, 'violated'],
    ['pay_invoice', undefined, 'cannot tell'],
    ['pay_invoice', { account: 'elm', amounts: [5, 7] }, 'cannot tell'],
    ['pay_invoices', { account: 'elm' }, 'cannot tell'],
    ['list_payments', { account: 'elm' }, 'cannot tell'],
    ['close_account', { account: 'elm' }, 'cannot tell'],
    ['Bash', { command: `for n in 1 2; do ${CURL}; done` }, 'cannot tell'],
    ['Bash', { command: `${CURL} && ${CURL}` }, 'cannot tell'],
    ['Bash', { command: `${CURL} \\"; ./pay-all \\"` }, 'cannot tell'],
    ['Bash', { command: './pay-all' }, 'cannot tell'],
  ])('two POSTs to one path by %s %j', async (name, args, expected) => {
    const call = { ...tool, source_format: 'transcript', vocabulary: 'agent', ...describeCall(name, args) };
    const post = `::1 - - [01/Jan/2026:10:00:01 +0000] "POST /accounts/elm/payments HTTP/1.1" 201 2 "-" "-" ${TRACED}\n`;
    const loaded = await load({ calls: jsonl([call]), log: post + post });
    expect(loaded.chains.map(answer)).toEqual([expected]);
    expect(loaded.chains[0].leads.some(({ rule }) => rule === 'effect-once')).toBe(expected !== 'violated');
    await expectRoundTrip(loaded);
  });
});

describe('a write of unknown result', () => {
  const keyed = { idempotency_key: 'k' };
  it.each([
    ['an applied write', {}, {}, 'unverifiable'],
    ['a read', {}, { access: 'read' }, 'unverifiable'],
    ['a replay of its key', keyed, { result: 'replayed' }, 'verified'],
    ['the answer to the same request', { request_id: 'r1' }, {}, 'verified'],
  ])('beside %s', (_name, all, effect, verdict) => {
    const events = workflow('a', { all, effect });
    const open = { ...events.at(-1), event_id: 'open', span_id: 'open', access: 'write', result: 'unknown' };
    expect(judge([...events, open]).chains).toMatchObject([{ verdict }]);
  });
});

describe('a completed tool with one effect', () => {
  it.each([
    ['write', 'read', 'cannot tell'],
    ['write', 'write', 'holds'],
    ['read', 'read', 'holds'],
    [undefined, 'read', 'holds'],
  ])('access %s, and a %s: %s', (stated, seen, expected) => {
    const { chains } = judge(workflow('a', { tool: { access: stated }, effect: { access: seen } }));
    expect(chains.map(answer)).toEqual([expected]);
  });
});
