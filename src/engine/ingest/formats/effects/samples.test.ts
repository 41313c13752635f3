import { describe, expect, it } from 'vitest';
import { expectRoundTrip, load } from '../../../../testing/load';
import { hasSamples, samples } from '../../../../testing/shared';

async function read(name, format, records) {
  const loaded = await load(samples(`effects/${name}`));
  expect(loaded.source).toMatchObject({ format, records, used: records, events: records, rejected: 0 });
  expect(loaded.chains).toEqual([]);
  expect(loaded.events.filter(({ timestamp }) => !timestamp)).toEqual([]);
  await expectRoundTrip(loaded);
  return loaded.events;
}

const count = (events, test) => events.filter(test).length;

describe.skipIf(!hasSamples)('public samples of effect sources', () => {
  it('CloudTrail records', async () => {
    const events = await read('cloudtrail-records.json', 'cloudtrail', 4);
    expect(count(events, (event) => event.access === 'read' && event.principal.endsWith(':root'))).toBe(4);
    expect(count(events, (event) => event.details.error)).toBe(2);
    expect(count(events, (event) => event.result === 'refused')).toBe(0);
    expect(JSON.stringify(events)).not.toContain('EXAMPLE-KEY-ID');
  });

  it('CloudTrail in CloudWatch', async () => {
    const events = await read('cloudtrail-in-cloudwatch.json', 'cloudtrail', 4);
    for (const event of events) {
      expect(event).toMatchObject({
        operation: expect.stringMatching(/^Describe/),
        access: 'read',
        result: 'applied',
      });
    }
  });

  it('Kubernetes audit lines', async () => {
    const events = await read('k8s-audit-lines.log', 'kubernetes-audit', 37);
    expect(new Set(events.map((event) => event.request_id)).size).toBe(37);
    expect(new Set(events.map((event) => event.operation))).toEqual(new Set(['get', 'list']));
    expect(count(events, (event) => event.result === 'applied')).toBe(26);
    expect(count(events, (event) => event.result === 'refused')).toBe(11);
    expect(count(events, (event) => event.details.impersonated_by)).toBe(37);
  });

  it('a Kubernetes event list', async () => {
    const [event] = await read('k8s-audit-eventlist.json', 'kubernetes-audit', 1);
    expect(event).toMatchObject({
      operation: 'deletecollection',
      target: 'example-raw/flunders',
      other_targets: ['example-raw/flunders/member-0', 'example-raw/flunders/member-1'],
      access: 'write',
      result: 'applied',
      details: { status: 200, user_agent: expect.stringMatching(/^kubectl/) },
    });
  });

  it('pgaudit in a CSV log', async () => {
    const events = await read('pgaudit-csvlog.csv', 'postgresql-csv', 2);
    expect(events.map(({ access, operation, text }) => [access, operation, text])).toEqual([
      ['read', 'SELECT', 'SELECT system_identifier FROM pg_control_system()'],
      ['read', 'SELECT', 'SELECT NOT pg_is_in_recovery()'],
    ]);
  });

  it('PostgreSQL statements', async () => {
    const events = await read('postgres-statements.log', 'postgresql', 12);
    const writes = events.filter((event) => event.access === 'write');
    expect(writes.map((event) => `${event.operation} ${event.target}`)).toEqual([
      'CREATE test',
      'INSERT test',
      'UPDATE test',
      'DELETE test',
      'DELETE test',
      'COPY country',
    ]);
    expect(events[0].timestamp).toBe('2019-10-21T09:03:31.311Z');
    expect(count(events, (event) => event.principal)).toBe(0);
  });

  it('a combined access log', async () => {
    const events = await read('access-combined.log', 'access-combined', 5);
    expect(events.map((event) => `${event.operation} ${event.details.status}`)).toEqual([
      ...Array(4).fill('GET 200'),
      'GET 304',
    ]);
    expect(events[4].principal).toBe('2001:db8::1');
  });
});
