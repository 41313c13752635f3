import { describe, expect, it } from 'vitest';
import { jsonl, judge, load } from '../../../testing/load';
import { workflow } from '../../../testing/workflow';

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
  const run = (sql, databases = ['a', 'a']) =>
    databases
      .map((name, n) => `2026-01-01 10:00:01 UTC [${n}] ann@${name} LOG:  statement: ${sql} /*${TRACED}*/\n`)
      .join('');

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
    ['copies of unlogged rows', run('COPY t FROM STDIN'), 'cannot tell'],
    ['masked passwords', run("ALTER ROLE r PASSWORD 'p'"), 'cannot tell'],
  ])('%s', async (_name, log, expected) => {
    const { chains } = await load({ calls: jsonl([tool]), log });
    expect(chains.map(answer)).toEqual([expected]);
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
