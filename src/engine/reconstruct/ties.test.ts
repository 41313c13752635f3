import { readdirSync, statSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { expectRoundTrip, jsonl, load } from '../../testing/load';
import { hasSamples, samplePath, samples } from '../../testing/shared';
import { describeCall } from '../ingest/calls/describe';

const TRACE = 'a1'.repeat(16);
const SPAN = 'b2'.repeat(8);
const PARENT = `00-${TRACE}-${SPAN}-01`;
const UUID = '0f8fad5b-d9cb-469f-a165-70867728950e';
const at = (second) => new Date(Date.UTC(2026, 0, 1, 10, 0, second)).toISOString();

const call = (id, command, fields = {}, second = 0) => ({
  schema_version: '1',
  event_id: id,
  stage: 'tool',
  source_format: 'transcript',
  vocabulary: 'agent',
  timestamp: at(second),
  ended_at: at(second + 2),
  ...(typeof command === 'string' ? describeCall('Bash', { command }) : describeCall(...command)),
  ...fields,
});
const http = (request, extras = '', second = 1, client = '10.0.0.1') =>
  `${client} - - [01/Jan/2026:${at(second).slice(11, 19)} +0000] "${request} HTTP/1.1" 200 2 "-" "curl/8" ${extras}\n`;
const envoy = (request, id, extras) =>
  `[${at(1)}] "${request} HTTP/1.1" 200 - 0 2 3 2 "-" "curl/8" "${id}" "api.test" "10.0.0.2:80" ${extras}\n`;
const sql = (...statements) =>
  statements.map((text) => `2026-01-01 10:00:01.000 UTC [7] LOG:  statement: ${text}\n`).join('');
const trail = (eventName, fields = {}) =>
  jsonl([{ eventSource: 'ec2.amazonaws.com', eventName, eventTime: at(1), requestID: UUID, ...fields }]);
const kube = (verb, objectRef) =>
  jsonl([
    {
      auditID: UUID,
      stage: 'ResponseComplete',
      verb,
      objectRef,
      requestReceivedTimestamp: at(1),
      responseStatus: { code: 200 },
    },
  ]);

/** For each effect: its call and the basis, or its candidates, or nothing. */
function tiesOf({ analysis: { table, scene, linking } }) {
  return [...scene.effects].map((row) => {
    const tool = linking.cause.parent[row];
    if (tool >= 0) return `${table.eventId(tool)} by ${linking.cause.basis(row)}`;
    const candidates = linking.doubts.candidates.get(row) ?? [];
    return candidates
      .map((tool) => table.eventId(tool))
      .sort()
      .join(' or ');
  });
}

async function join(calls, ...logs) {
  const files = Object.fromEntries(logs.map((log, index) => [`log-${index}`, log]));
  const loaded = await load({ 'calls.jsonl': jsonl(calls), ...files });
  expect(loaded.sources.flatMap(({ problems, error }) => error ?? problems)).toEqual([]);
  await expectRoundTrip(loaded);
  expect(tiesOf(await load({ converted: jsonl(loaded.events) })).sort()).toEqual(tiesOf(loaded).sort());
  return loaded;
}

const traced = { trace_id: TRACE, spans: [SPAN] };
const callId = 'toolu_01ABCDEFGHJKLMNPQRSTUVWX';
const instance = 'i-0abc123def4567890';
const launch = trail('RunInstances', {
  requestParameters: { minCount: 1 },
  responseElements: {
    instancesSet: { items: [{ instanceId: instance, subnetId: 'subnet-0123456789abcdef0' }] },
  },
});
const keyed = http('POST /pay', `idempotency_key=${UUID}`);
const bucket = trail('DeleteBucket', {
  eventSource: 's3.amazonaws.com',
  requestParameters: { bucketName: 'ledger' },
});
const scale = kube('patch', {
  namespace: 'prod',
  resource: 'deployments',
  name: 'web',
  subresource: 'scale',
});

const created = jsonl([
  {
    auditID: 'a1',
    verb: 'create',
    objectRef: { namespace: 'prod', resource: 'deployments', name: 'web' },
    requestReceivedTimestamp: at(1),
    responseStatus: { code: 201 },
    responseObject: { metadata: { uid: UUID } },
  },
]);
const object = (name) => trail(name, { requestParameters: { bucketName: 'ledger', key: '2025/a.csv' } });
const shows = { output: `uid: ${UUID}` };
const untimed = { ...shows, timestamp: undefined, ended_at: undefined };
const maker = call('a', 'kubectl -n prod create deployment web --image web');
const codex = (cmd) => ['exec_command', { cmd, workdir: '/srv/deploy' }];

// biome-ignore format: a table
const CASES = [
  ['a uid that a later call reads', [maker, call('b', 'kubectl -n prod get deploy web -o yaml | yq .metadata', shows, 3)], created, 'a by likeness'],
  ['a uid that a later Codex command reads', [maker, call('b', codex('kubectl get deployments web -o yaml | yq .'), shows, 3)], created, 'a by likeness'],
  ['a uid that a later script prints', [call('b', './report', shows, 3)], created, ''],
  ['a uid that a later write prints', [maker, call('b', 'kubectl label deploy/web a=b -o yaml', shows, 3)], created, 'a by likeness'],
  ['a uid that a later call lists after making something else', [call('b', 'kubectl apply -f db.yaml; kubectl get all -o yaml', shows, 3)], created, 'b by likeness'],
  ['a uid that a script with no time prints', [call('b', './report', untimed)], created, 'b by likeness'],
  ['a uid that its maker prints, with no time', [call('a', 'kubectl apply -f web.yaml -o yaml', untimed)], created, 'a by object'],
  ['a uid that its maker prints, by a clock that is ahead', [call('a', 'kubectl create deployment web -o yaml', shows, 3)], created, 'a by object'],
  ['a uid that its maker reads back', [call('a', 'kubectl create deployment web && kubectl get deploy web -o yaml', shows)], created, 'a by object'],
  ['an instance that its maker waits for', [call('a', 'aws ec2 run-instances && aws ec2 wait instance-running', { output: instance })], launch, 'a by object'],
  ['a request id that one call makes up and the next sends', [call('a', 'uuidgen', { output: UUID }, -3), call('b', `./pay --request ${UUID}`)], envoy('POST /pay', UUID, ''), 'b by request'],
  ['a request id that one call gets and the next quotes', [call('a', './pay', { output: UUID }), call('b', `./ticket ${UUID}`, {}, 3)], envoy('POST /pay', UUID, ''), 'a by request'],
  ['a request id that a later script reports', [call('a', './recent', { output: UUID }, 3)], envoy('POST /pay', UUID, ''), 'a by likeness'],
  ['a request id that its sender gets, by a clock that is ahead', [call('a', 'curl -id x https://api.test/pay', { output: UUID }, 3)], envoy('POST /pay', UUID, ''), 'a by request'],
  ['a key that is written into a script', [call('a', `cat > pay.sh <<EOF\ncurl -H 'Key: ${UUID}' -d x $URL/pay\nEOF`)], keyed, ''],
  ['SQL that is searched for', [call('a', 'grep -rn "DELETE FROM t" src')], sql('DELETE FROM t'), ''],
  ['SQL that is piped', [call('a', 'echo "DELETE FROM t" | psql')], sql('DELETE FROM t'), 'a by likeness'],
  ['SQL with escaped quotes', [call('a', String.raw`psql -c "UPDATE \"T\" SET n = 1"`)], sql('UPDATE "T" SET n = 1'), 'a by likeness'],
  ["another command's method", [call('a', 'curl -X DELETE https://api.test/users/7 && curl https://api.test/users/8')], http('DELETE /users/8'), ''],
  ["a later command's own method", [call('a', 'curl -X DELETE https://api.test/users/7 && curl https://api.test/users/8')], http('GET /users/8'), 'a by likeness'],
  ['a method among other options', [call('a', 'curl -sX DELETE https://api.test/users/7')], http('DELETE /users/7'), 'a by likeness'],
  ['an upload', [call('a', 'curl -T a https://api.test/files/a')], http('PUT /files/a'), 'a by likeness'],
  ['a name in a variable', [call('a', 'APP=web; kubectl scale deploy $APP --replicas=0')], scale, 'a by likeness'],
  ['another kind of object', [call('a', 'kubectl scale sts web --replicas=0')], scale, ''],
  ['a dry run', [call('a', 'kubectl scale deploy web --dry-run=client'), call('b', 'kubectl scale deploy web')], scale, 'b by likeness'],
  ['a longer operation', [call('a', 'aws iam delete-role-policy --role-name ci')], trail('DeleteRole', { requestParameters: { roleName: 'ci' } }), ''],
  ['an operation with a date', [call('a', 'aws lambda delete-function --function-name ci')], trail('DeleteFunction20150331', { requestParameters: { functionName: 'ci' } }), 'a by likeness'],
  ['a folder that is removed', [call('a', 'aws s3 rm s3://ledger/2025 --recursive')], object('DeleteObject'), 'a by likeness'],
  ['another folder', [call('a', 'aws s3 rm s3://ledger/202 --recursive')], object('DeleteObject'), ''],
  ['a download', [call('a', 'aws s3 cp s3://ledger/2025/a.csv .')], object('PutObject'), ''],
  ['a copy to a bucket', [call('a', 'aws s3 cp a.csv s3://ledger/2025/a.csv')], object('PutObject'), 'a by likeness'],
  ['a traceparent', [call('a', './job', traced), call('b', './job', { trace_id: TRACE })], http('POST /pay', `"${PARENT}"`), 'a by traceparent'],
  ['a span of another witness', [call('a', './job', { witnesses: [call('w', './job', { ...traced, witness: 'model' })] })], http('POST /pay', PARENT), 'a by traceparent'],
  ['the same span in another trace', [call('a', './job', { ...traced, trace_id: 'c3'.repeat(16) })], http('POST /pay', PARENT), ''],
  ['a traceparent in the URL', [call('a', './job', traced)], http(`GET /find?q=${PARENT}`), ''],
  ['a call id in a comment', [call('a', './job', { call_id: callId }, 900)], sql(`DELETE FROM t /* call_id='${callId}' */`), 'a by call'],
  ['a call id in a literal', [call('a', './job', { call_id: callId })], sql(`INSERT INTO t VALUES ('call_id=${callId}')`), ''],
  ['a short call id at the time', [call('a', './job', { call_id: 'call_1' })], http('POST /pay', 'call_id=call_1'), 'a by call'],
  ['a short call id at another time', [call('a', './job', { call_id: 'call_1' }, 900)], http('POST /pay', 'call_id=call_1'), ''],
  ['a request id', [call('a', './job', { request_id: UUID })], trail('StopInstances'), 'a by request'],
  ['an echoed request id', [call('a', './job', { output: `x-amzn-requestid: ${UUID}\r\n` })], trail('StopInstances'), 'a by request'],
  ['a request id that the call sent', [call('a', `curl -d x -H 'X-Request-Id: ${UUID}' $URL`)], envoy('POST /pay', UUID, ''), 'a by request'],
  ['a request id shown later', [call('a', './job', { output: UUID }, 60)], trail('StopInstances'), ''],
  ['a request id looked up', [call('a', 'aws cloudtrail lookup-events | jq -r .id', { output: UUID })], trail('DescribeInstances'), ''],
  ['a request id searched for', [call('a', `grep ${UUID} /var/log/audit.json`, { output: UUID })], trail('DescribeInstances'), ''],
  ['a whole audit record shown', [call('a', './job', { output: trail('StopInstances') })], trail('StopInstances'), ''],
  ['a request id read from a file', [call('a', ['Read', { file_path: '/x' }], { output: UUID })], trail('DescribeInstances'), ''],
  ['a new object', [call('a', './job', { output: `"${instance}"` }), call('b', './next', { output: instance }, 3)], launch, 'a by object'],
  ['an object that was only listed', [call('a', 'aws ec2 describe-instances', { output: instance })], launch, ''],
  ['an object that the call was given', [call('a', `./job ${instance}`, { output: instance })], launch, ''],
  ['an object that was already there', [call('a', './job', { output: 'subnet-0123456789abcdef0' })], launch, ''],
  ['an object that two parallel calls return', [call('a', './job', { output: instance }), call('b', './next', { output: instance }, 1)], launch, 'a or b'],
  ['an idempotency key', [call('a', ['pay', { key: UUID }])], keyed, 'a by idempotency'],
  ['another idempotency key', [call('a', ['pay', { key: `${UUID}-2` }])], keyed, ''],
  ['a key that two calls used', [call('a', './job', { idempotency_key: UUID }), call('b', './job', { idempotency_key: UUID })], keyed, 'a or b'],
  ['a trace with one call', [call('a', './job', { trace_id: TRACE })], http('POST /pay', PARENT), 'a by trace'],
  ['a trace, long before its one call', [call('a', './job', { trace_id: TRACE }, 60)], http('POST /pay', PARENT), ''],
  ['a trace with two calls', [call('a', './job', { trace_id: TRACE }), call('b', './next', { trace_id: TRACE }, 60)], http('POST /pay', PARENT), 'a or b'],
  ['a trace in which one call is alike', [call('a', 'curl -d x https://api.test/pay', { trace_id: TRACE }), call('b', './next', { trace_id: TRACE })], http('POST /pay', PARENT), 'a by likeness'],
  ['method and path', [call('a', 'curl -X DELETE https://api.test/users/7?force=1')], http('DELETE /users/7?force=1'), 'a by likeness'],
  ['another method', [call('a', 'curl https://api.test/users/7')], http('DELETE /users/7'), ''],
  ['a longer path', [call('a', 'curl -X DELETE https://api.test/v2/users/7')], http('DELETE /users/7'), ''],
  ['another host', [call('a', 'curl -X DELETE https://other.test/users/7')], envoy('DELETE /users/7', '-', ''), ''],
  ['another time', [call('a', 'curl -X DELETE https://api.test/users/7', {}, 60)], http('DELETE /users/7'), ''],
  ['another trace', [call('a', 'curl -X DELETE https://api.test/users/7', { trace_id: 'c3'.repeat(16) })], http('DELETE /users/7', PARENT), ''],
  ['two calls that are alike', [call('a', 'aws s3 rb s3://ledger'), call('b', 'aws s3 rb s3://ledger --force')], bucket, 'a or b'],
  ['a refusal and its retry', [call('a', 'aws s3 rb s3://ledger', { status: 'denied' }), call('b', 'aws s3 rb s3://ledger')], bucket, 'b by likeness'],
  ['another bucket', [call('a', 'aws s3 rb s3://ledger-copy')], bucket, ''],
  ['another operation', [call('a', 'aws s3 ls s3://ledger')], bucket, ''],
  ['a local file of that name', [call('a', 'rm ledger')], bucket, ''],
  ['a kubectl verb', [call('a', 'kubectl -n prod scale deploy/web --replicas=0')], scale, 'a by likeness'],
  ['another namespace', [call('a', 'kubectl -n test scale deploy/web --replicas=0')], scale, ''],
  ['equal SQL', [call('a', ['mcp__db__query', { sql: 'DELETE FROM t\n  WHERE id = 1', timeout: 5 }])], sql('DELETE FROM t WHERE id = 1;'), 'a by likeness'],
  ['equal SQL in a command', [call('a', 'psql -c "DELETE FROM t"')], sql('DELETE FROM t'), 'a by likeness'],
  ['SQL that only starts alike', [call('a', 'psql -c "DELETE FROM t WHERE id = 1"')], sql('DELETE FROM t'), ''],
  ['SQL written to a file', [call('a', ['Write', { file_path: '/m.sql', content: 'DELETE FROM t;' }])], sql('DELETE FROM t;'), ''],
  ['credential, user agent and time', [call('a', 'curl $URL', { principal: '10.0.0.1' })], http('GET /pay'), ''],
];

describe('ties between calls and effects', () => {
  it.each(CASES)('%s', async (_name, calls, log, expected) => {
    expect(tiesOf(await join(calls, log))).toEqual([expected]);
  });

  it('finds the one like call among hundreds that run at once', async () => {
    const calls = Array.from({ length: 200 }, (_, n) => call(`c${n}`, `curl -X DELETE $API/users/${n}/keys`));
    expect(tiesOf(await join(calls, http('DELETE /users/150/keys')))).toEqual(['c150 by likeness']);
  });

  it('raises a doubt on every call of a long trace', async () => {
    const calls = Array.from({ length: 100 }, (_, index) => call(`c${index}`, './job', { trace_id: TRACE }));
    const { analysis } = await join(calls, http('POST /a', PARENT) + http('POST /b', PARENT));
    expect(analysis.linking.doubts.raisedBy.size).toBe(100);
    expect([...analysis.linking.doubts.candidates.values()].map(({ length }) => length)).toEqual([16, 16]);
  });

  it.skipIf(!hasSamples)('ties nothing among unrelated public samples', { timeout: 60000 }, async () => {
    const paths = readdirSync(samplePath(''), { recursive: true }).filter(
      (path) => !path.endsWith('.md') && statSync(samplePath(path)).isFile(),
    );
    const loaded = await load(samples(...paths));
    const { table, scene, linking } = loaded.analysis;
    const isTiedAcrossFiles = (row) =>
      [linking.cause.parent[row], ...(linking.doubts.candidates.get(row) ?? [])].some(
        (tool) => tool >= 0 && table.source(tool) !== table.source(row),
      );
    expect(scene.effects.length).toBeGreaterThanOrEqual(65);
    expect([...scene.effects].filter(isTiedAcrossFiles).map((row) => table.ref(row))).toEqual([]);
  });
});

describe('effect-once on imported effects', () => {
  const tagged = (statement) => `${statement} /*traceparent='${PARENT}'*/`;
  const twice = (line) => line + line;
  const answer = async (command, ...logs) => {
    const { chains, of } = await join([call('a', command, traced)], ...logs);
    const [{ findings, unsure, leads, counts }] = chains;
    expect(counts.effect).toBe(of('effect').length);
    const has = (claims) => claims.some(({ rule }) => rule === 'effect-once');
    return has(findings) ? 'violated' : has(leads) ? 'lead' : has(unsure) ? 'cannot tell' : 'holds';
  };

  // biome-ignore format: a table
  it.each([
    ['the steps of a command', [http('POST /orders', PARENT) + http('PUT /orders/1', PARENT) + http('DELETE /cart?item=1', PARENT) + http('DELETE /cart?item=2', PARENT)], 'holds'],
    ['a polling loop', [http('POST /jobs', PARENT) + twice(http('GET /jobs/1', PARENT))], 'holds'],
    ['a transaction', [sql(...['BEGIN', 'UPDATE t SET n = n - 1 WHERE id = 1', 'UPDATE t SET n = n + 1 WHERE id = 2', 'COMMIT'].map(tagged))], 'holds'],
    ['a retry after a rollback', [sql(...['BEGIN', 'DELETE FROM t', 'ROLLBACK', 'DELETE FROM t'].map(tagged))], 'holds'],
    ['two kinds of log', [http('POST /pay', PARENT), envoy('POST /pay', UUID, PARENT)], 'holds'],
    ['a proxy and its server', [http('POST /pay', PARENT), http('POST /pay', PARENT, 1, '10.0.0.9')], 'holds'],
    ['one request at two hops', [twice(envoy('POST /pay', UUID, PARENT))], 'cannot tell'],
    ['a retry with its key', [twice(http('POST /pay', `${PARENT} idempotency_key=k1`))], 'cannot tell'],
    ['an endpoint for everything', [twice(http('POST /graphql', PARENT))], 'cannot tell'],
    ['unlogged parameters', [twice(sql(tagged('INSERT INTO t VALUES ($1)')))], 'cannot tell'],
    ['a repeated request', [twice(http('POST /pay', PARENT))], 'violated'],
    ['a repeated statement', [sql(tagged('SELECT 1')) + twice(sql(tagged('INSERT INTO t VALUES (1)')))], 'violated'],
    ['a repeat that is only alike', [twice(http('POST /pay'))], 'lead'],
  ])('%s', async (_name, logs, expected) => {
    expect(await answer('curl -d x https://api.test/pay', ...logs)).toBe(expected);
  });
});

it.each([
  ['ran and has it in its text', {}, 'idempotency', 'unverifiable'],
  ['was refused and has it in its text', { status: 'denied' }, 'likeness', 'unverifiable'],
  ['was refused and states it', { status: 'denied', idempotency_key: UUID }, 'idempotency', 'violated'],
])("a write's key, where a call %s", async (_what, fields, basis, verdict) => {
  const loaded = await join([call('pay', `./pay --key ${UUID}`, fields)], keyed);
  expect([tiesOf(loaded), loaded.chains[0].verdict]).toEqual([[`pay by ${basis}`], verdict]);
});
