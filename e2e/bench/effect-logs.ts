/** Constructed records of each effect source. Ids, paths, clients and times vary as they do in a busy log. */

const START = Date.UTC(2026, 0, 1);
const hex = (n, salt = 0) => (Math.imul(n + 1, 0x9e3779b1 + salt * 2) >>> 0).toString(16).padStart(8, '0');
export const uuid = (n) => `${hex(n)}-${hex(n, 1).slice(4)}-4a6f-8c1d-${hex(n, 2)}${hex(n, 3).slice(4)}`;
export const time = (n) => new Date(START + n * 7).toISOString();
const address = (n) => `10.0.${n % 7}.${n % 251}`;
const isWrite = (n) => n % 5 === 0;
const method = (n) => (isWrite(n) ? 'POST' : 'GET');
const path = (n) => `/api/v1/orders/${n % 50021}`;
const agent = (n) =>
  `Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/${100 + (n % 41)}.0 Safari/537.36`;
const statement = (n) =>
  isWrite(n)
    ? `UPDATE orders SET state = 'paid', updated_at = now() WHERE id = ${n}`
    : `SELECT id, customer_id, total, state FROM orders WHERE customer_id = ${n % 50021} ORDER BY id LIMIT 20`;
const local = (n) => `${time(n).slice(0, 10)} ${time(n).slice(11, 23)} UTC`;

export const trailRecord = (n) => ({
  eventVersion: '1.11',
  userIdentity: {
    type: 'AssumedRole',
    principalId: `EXAMPLEROLEID:run-${n % 97}`,
    arn: `arn:aws:sts::111122223333:assumed-role/agent/run-${n % 97}`,
    accountId: '111122223333',
    accessKeyId: 'EXAMPLEKEYID',
    sessionContext: {
      sessionIssuer: { type: 'Role', arn: 'arn:aws:iam::111122223333:role/agent', userName: 'agent' },
      attributes: { creationDate: time(0), mfaAuthenticated: 'false' },
    },
  },
  eventTime: `${time(n).slice(0, 19)}Z`,
  eventSource: 's3.amazonaws.com',
  eventName: isWrite(n) ? 'DeleteObject' : 'GetObject',
  awsRegion: 'us-east-1',
  sourceIPAddress: address(n),
  userAgent: 'Boto3/1.40.0 md/Botocore#1.40.0 ua/2.1 os/linux#6.8 lang/python#3.12',
  requestParameters: { bucketName: 'orders', key: `2026/${n}.json` },
  responseElements: null,
  requestID: uuid(2 * n),
  eventID: uuid(2 * n + 1),
  readOnly: !isWrite(n),
  eventType: 'AwsApiCall',
  recipientAccountId: '111122223333',
  tlsDetails: { tlsVersion: 'TLSv1.3', cipherSuite: 'TLS_AES_128_GCM_SHA256' },
});

/** By format, record number `n` as a line. */
export const LINES = {
  cloudtrail: (n) => JSON.stringify(trailRecord(n)),
  'kubernetes-audit': (n) =>
    JSON.stringify({
      kind: 'Event',
      apiVersion: 'audit.k8s.io/v1',
      level: 'Metadata',
      auditID: uuid(n >> 1),
      stage: n % 2 ? 'ResponseComplete' : 'RequestReceived',
      requestURI: `/api/v1/namespaces/shop/pods/web-${(n >> 1) % 5003}`,
      verb: isWrite(n >> 1) ? 'delete' : 'get',
      user: {
        username: 'system:serviceaccount:shop:agent',
        groups: ['system:serviceaccounts', 'system:authenticated'],
      },
      sourceIPs: [address(n >> 1)],
      userAgent: 'kubectl/v1.34.0 (linux/amd64) kubernetes/f28b4c9',
      objectRef: { resource: 'pods', namespace: 'shop', name: `web-${(n >> 1) % 5003}`, apiVersion: 'v1' },
      responseStatus: n % 2 ? { metadata: {}, code: 200 } : undefined,
      requestReceivedTimestamp: time(n & ~1),
      stageTimestamp: time(n),
    }),
  'access-combined': (n) =>
    `${address(n)} - - [${time(n).slice(8, 10)}/Jan/2026:${time(n).slice(11, 19)} +0000] "${method(n)} ${path(n)} HTTP/1.1" 200 ${n % 9973} "https://shop.example/" "${agent(n)}"`,
  envoy: (n) =>
    `[${time(n)}] "${method(n)} ${path(n)} HTTP/1.1" 200 - 0 ${n % 9973} 12 11 "${address(n)}" "${agent(n)}" "${uuid(n)}" "shop.example" "10.1.0.4:8080"`,
  'envoy-json': (n) =>
    JSON.stringify({
      start_time: time(n),
      method: method(n),
      path: path(n),
      protocol: 'HTTP/1.1',
      response_code: 200,
      response_flags: '-',
      bytes_received: 0,
      bytes_sent: n % 9973,
      duration: 12,
      x_forwarded_for: address(n),
      user_agent: agent(n),
      request_id: uuid(n),
      authority: 'shop.example',
      upstream_host: '10.1.0.4:8080',
    }),
  postgresql: (n) =>
    `${local(n)} [${4000 + (n % 61)}] shop@orders LOG:  duration: 0.${n % 997} ms  statement: ${statement(n)}`,
  'postgresql-csv': (n) =>
    `${local(n)},"shop","orders",${4000 + (n % 61)},"10.0.0.9:51234",6955b900.${(4000 + (n % 61)).toString(16)},${n},"SELECT",2026-01-01 00:00:00 UTC,3/${n},0,LOG,00000,"AUDIT: SESSION,${n},1,${isWrite(n) ? 'WRITE,UPDATE' : 'READ,SELECT'},,,""${statement(n)}"",<not logged>",,,,,,,,,"api","client backend",,0`,
  'postgresql-json': (n) =>
    JSON.stringify({
      timestamp: local(n),
      user: 'shop',
      dbname: 'orders',
      pid: 4000 + (n % 61),
      remote_host: '10.0.0.9',
      session_id: `6955b900.${(4000 + (n % 61)).toString(16)}`,
      line_num: n,
      session_start: '2026-01-01 00:00:00 UTC',
      vxid: `3/${n}`,
      error_severity: 'LOG',
      message: `statement: ${statement(n)}`,
      application_name: 'api',
      backend_type: 'client backend',
    }),
};
