import { describe, expect, it } from 'vitest';
import { expectRoundTrip, jsonl, load } from '../../../../testing/load';
import { loadClean, otlpTraces, T0, toolSpan } from '../../../../testing/spans';

async function read(content, format) {
  const loaded = await load({ log: content });
  expect(loaded.source).toMatchObject({ format, rejected: 0 });
  await expectRoundTrip(loaded);
  expect(JSON.stringify(loaded.events)).not.toContain('hunter2');
  return loaded;
}

describe('CloudTrail', () => {
  const record = {
    eventTime: '2026-01-01T10:00:01Z',
    eventSource: 's3.amazonaws.com',
    eventName: 'DeleteObject',
    eventID: 'e1',
    requestID: 'R1',
    userIdentity: { arn: 'arn:aws:iam::111122223333:user/ann', accessKeyId: 'hunter2' },
    requestParameters: { bucketName: 'ledger', key: 'a/b.csv' },
  };
  const text = JSON.stringify(record);
  const one = async (changes) => (await read(jsonl([{ ...record, ...changes }]), 'cloudtrail')).events[0];

  it.each([
    ['lines', record],
    ['a delivered file', { Records: [record] }],
    ['an array', [record]],
    ['a subscription', { messageType: 'DATA_MESSAGE', logEvents: [{ id: '1', message: text }] }],
    ['filter-log-events', { events: [{ message: text }] }],
    ['lookup-events', { Events: [{ EventName: 'DeleteObject', CloudTrailEvent: text }] }],
    ['EventBridge', { 'detail-type': 'AWS API Call via CloudTrail', detail: record }],
  ])('reads %s', async (_name, value) => {
    for (const indent of [0, 2]) {
      expect((await read(JSON.stringify(value, null, indent), 'cloudtrail')).events).toMatchObject([
        {
          operation: 'DeleteObject',
          target: 'arn:aws:s3:::ledger/a/b.csv',
          access: 'write',
          result: 'applied',
          privilege: 'delete',
          request_id: 'R1',
        },
      ]);
    }
  });

  it('tells a refusal from other errors, and a dry run from a write', async () => {
    expect((await one({ errorCode: 'Client.UnauthorizedOperation' })).result).toBe('refused');
    expect((await one({ errorCode: 'InternalError' })).result).toBe('unknown');
    expect((await one({ errorCode: 'Client.DryRunOperation' })).access).toBe('read');
    expect((await one({ eventName: 'ListBuckets', requestParameters: null })).access).toBe('read');
  });

  it.each([
    ['Success', 'applied'],
    ['Failure', 'refused'],
  ])('reads a sign-in that ends in %s as %s', async (ConsoleLogin, result) => {
    expect((await one({ eventName: 'ConsoleLogin', responseElements: { ConsoleLogin } })).result).toBe(
      result,
    );
  });

  it('keeps secrets out', async () => {
    const event = await one({
      eventName: 'CreateAccessKey',
      requestParameters: { userName: 'bob', password: 'hunter2', clientToken: 'k1' },
      responseElements: { accessKey: { accessKeyId: 'hunter2' }, credentials: { id: 'hunter2' } },
    });
    expect(event).toMatchObject({ target: 'bob', idempotency_key: 'k1' });
  });

  it('folds a second delivery, and not another record with the same id', async () => {
    const { analysis, chains } = await read(
      jsonl([record, record, { ...record, requestID: 'R2' }]),
      'cloudtrail',
    );
    expect(analysis.scene.effects).toHaveLength(2);
    expect(chains).toEqual([]);
  });

  it('does not take an S3 notification', async () => {
    const { source } = await load({ log: JSON.stringify({ Records: [{ ...record, s3: {} }] }) });
    expect(source.format).not.toBe('cloudtrail');
  });
});

describe('Kubernetes audit', () => {
  const started = {
    auditID: 'a1',
    stage: 'RequestReceived',
    verb: 'create',
    requestURI: '/api/v1/namespaces/prod/secrets',
    user: { username: 'ann' },
    objectRef: { resource: 'secrets', namespace: 'prod' },
    requestReceivedTimestamp: '2026-01-01T10:00:01.000001Z',
  };
  const done = {
    ...started,
    stage: 'ResponseComplete',
    stageTimestamp: '2026-01-01T10:00:01.5Z',
    responseStatus: { code: 201 },
    requestObject: { data: { key: 'hunter2' } },
    responseObject: { metadata: { name: 'db', uid: 'u1' }, data: { key: 'hunter2' } },
  };
  const proxied = (code) => ({
    ...started,
    verb: 'get',
    responseStatus: { code },
    objectRef: { resource: 'nodes', subresource: 'proxy' },
  });
  const events = async (...records) => (await read(jsonl(records), 'kubernetes-audit')).events;

  it('makes one effect of every record of a request', async () => {
    const aggregated = {
      ...done,
      responseObject: undefined,
      requestReceivedTimestamp: '2026-01-01T10:00:01.2Z',
    };
    const { events, evidence } = await read(jsonl([started, aggregated, done]), 'kubernetes-audit');
    expect(events).toMatchObject([{ target: 'prod/secrets/db', result: 'applied', object_ids: ['u1'] }]);
    expect([evidence.table.ref(0), ...evidence.table.relatedRefs(0)].map(({ line }) => line)).toEqual([
      3, 1, 2,
    ]);
  });

  it('keeps requests apart that reuse an audit id', async () => {
    const later = {
      ...done,
      requestReceivedTimestamp: '2026-01-01T10:00:09Z',
      stageTimestamp: '2026-01-01T10:00:10Z',
    };
    expect(await events(done, later, { ...later, verb: 'delete' })).toHaveLength(3);
  });

  it('loses no request of a long log', async () => {
    const all = Array.from({ length: 1500 }, (_, n) =>
      [started, done].map((record) => ({ ...record, auditID: `a${n}` })),
    );
    expect(await events(...all.flat())).toHaveLength(1500);
  });

  it('reads an EKS export', async () => {
    expect(await events({ logEvents: [{ message: JSON.stringify(done) }] })).toMatchObject([
      { principal: 'ann' },
    ]);
  });

  const log = JSON.stringify(done);
  const azure = { category: 'kube-audit', resourceId: '/CLUSTERS/A', properties: { log } };
  const table = {
    AuditId: 'a1',
    Verb: 'create',
    User: '{"username":"ann"}',
    ObjectRef: done.objectRef,
    ResponseStatus: '{"code":201}',
    RequestObject: 'skipped-too-big-size-object',
    ResponseObject: JSON.stringify(done.responseObject),
  };
  const gke = (methodName, resourceName, payload = {}, entry = {}) => ({
    logName: 'projects/p/logs/activity',
    operation: { id: 'a1', first: true, last: true },
    resource: { type: 'k8s_cluster', labels: { project_id: 'p', cluster_name: 'a' } },
    timestamp: '2026-01-01T10:00:01Z',
    protoPayload: {
      serviceName: 'k8s.io',
      methodName: `io.k8s.core.v1.${methodName}`,
      resourceName: `core/v1/${resourceName}`,
      authenticationInfo: { principalEmail: 'ann' },
      status: {},
      ...payload,
    },
    ...entry,
  });
  const secret = (payload = {}, entry = {}) =>
    gke('secrets.create', 'namespaces/prod/secrets/db', { request: done.requestObject, ...payload }, entry);

  // biome-ignore format: a table
  it.each([
    ['CloudWatch, among other streams', { events: [{ logStreamName: 'authenticator-1', message: 'ok' }, { message: log }] }],
    ['Logs Insights', [{ '@message': done }]],
    ['an Azure storage account', azure],
    ['an event hub, among other categories', { records: [{ category: 'guard', properties: { log: 'ok' } }, azure] }],
    ['AzureDiagnostics', [{ Category: 'kube-audit', log_s: log }]],
    ['AKSAudit', [table]],
    ['gcloud, among other logs', [{ logName: 'projects/p/logs/stdout', textPayload: 'ok' }, secret()]],
    ["Cloud Logging's API", { entries: [secret()] }],
  ])('reads the export of %s', async (_name, content) => {
    expect(await events(content)).toMatchObject([
      { principal: 'ann', operation: 'create', target: 'prod/secrets/db', result: 'applied', request_id: 'a1' },
    ]);
  });

  it.each([
    ['Metadata', []],
    ['Request', ['effect-once']],
  ])('two deletes of one object at the level %s break %j', async (level, broken) => {
    const deletes = ['4c8c1b04-0000-4a20-9020-000000000001', '4c8c1b04-0000-4a20-9020-000000000002'].map(
      (auditID) => ({
        ...started,
        level,
        requestReceivedTimestamp: new Date(T0 + 12).toISOString(),
        auditID,
        verb: 'delete',
        stage: 'ResponseComplete',
        objectRef: { resource: 'secrets', namespace: 'prod', name: 'db' },
        responseStatus: { code: 200 },
      }),
    );
    const call = toolSpan(1, undefined, ['c', 'remove', { name: 'db' }], {
      'gen_ai.tool.call.result': deletes.map(({ auditID }) => auditID).join(' '),
    });
    const loaded = await loadClean({ log: jsonl(deletes), trace: otlpTraces([call]) });
    expect([loaded.chains.length, loaded.broken]).toEqual([1, broken]);
    expect(loaded.of('effect').filter(({ observations }) => !observations)).not.toEqual([]);
  });

  it('tells one write to two clusters apart', async () => {
    const other = { operation: { id: 'a2' }, resource: { labels: { cluster_name: 'b' } } };
    const [a, b] = await events(secret(), secret({}, other));
    expect(a.args_digest).not.toBe(b.args_digest);
  });

  // biome-ignore format: a table
  it.each([
    ['a refusal', secret({ status: { code: 7 } }), { result: 'refused' }],
    ['a timeout', secret({ status: { code: 4 } }), { result: 'unknown' }],
    ['no status', secret({ status: undefined }), { result: 'unknown' }],
    ['a dry run', secret({}, { labels: { 'command.gke.io/dryRun': 'All' } }), { access: 'read' }],
    ['an exec', gke('pods.exec.get', 'namespaces/prod/pods/web/exec'), { target: 'prod/pods/web/exec', privilege: 'execute' }],
    ['a namespace', gke('namespaces.delete', 'namespaces/prod'), { target: 'namespaces/prod' }],
    ['a namespace named twice', gke('namespaces.delete', 'namespaces/prod/namespaces/prod'), { target: 'namespaces/prod' }],
    ['a part of a namespace', gke('namespaces.finalize.update', 'namespaces/prod/finalize'), { target: 'namespaces/prod/finalize' }],
  ])('reads from GKE %s', async (_name, record, expected) => {
    expect(await events(record)).toMatchObject([expected]);
  });

  it.each([
    ['no answer', started, { access: 'write', result: 'unknown' }],
    [
      'a dry run in the options',
      { ...done, verb: 'delete', requestObject: { dryRun: ['All'] } },
      { access: 'read' },
    ],
    ['an object with such a field', { ...done, requestObject: { dryRun: ['All'] } }, { access: 'write' }],
    ['a proxied session', proxied(101), { access: 'write', privilege: 'execute' }],
    ['a proxied read', proxied(200), { access: 'read' }],
    ['a dry run', { ...done, requestURI: '/x?dryRun=All' }, { access: 'read' }],
    [
      'an access review',
      { ...done, objectRef: { resource: 'selfsubjectaccessreviews' } },
      { access: 'read' },
    ],
    [
      'an exec',
      {
        ...started,
        verb: 'get',
        responseStatus: { code: 101 },
        objectRef: { resource: 'pods', name: 'web', subresource: 'exec' },
      },
      { access: 'write', privilege: 'execute', result: 'applied' },
    ],
  ])('reads %s', async (_name, record, expected) => {
    expect(await events(record)).toMatchObject([expected]);
  });
});
