import { describe, expect, it } from 'vitest';
import { jsonl } from '../../testing/load';
import { chatSpan, loadClean, otlpTraces, span, spanId, T0, TRACE, toolSpan } from '../../testing/spans';
import { workflow } from '../../testing/workflow';

const CALL = 'call-0123456789abcdefghij';
const PAY = [CALL, 'invoice.pay', { invoice: 'a' }];
const asked = chatSpan(1, 0, 'Pay invoice a.', PAY);
const spans = otlpTraces([asked, toolSpan(2, 0, PAY), span(3, 2, 'POST'), span(4, 2, 'POST')]);

const receipts = (changes = {}) =>
  workflow('a', { ...changes, all: { trace_id: TRACE }, tool: { spans: [spanId(2)], ...changes.tool } }, T0);
const logged = (path, status, id = 'r-1', method = 'POST') =>
  `10.0.0.1 - - [01/Jan/2026:00:00:00 +0000] "${method} ${path} HTTP/1.1" ${status} 2 "-" "-" "00-${TRACE}-${spanId(3)}-01" request_id=${id}\n`;

async function only(files) {
  const { chains } = await loadClean(files);
  expect(chains).toHaveLength(1);
  return chains[0];
}
const rules = (claims) => claims.map(({ rule }) => rule);

describe('receipts beside the spans of the same call', () => {
  it.each([
    ['with its decision', {}],
    ['when the decision is lost', { decision: null }],
  ])("keep the host's word on where the instruction came from, %s", async (_, changes) => {
    const judge = (origin) => only({ spans, receipts: jsonl(receipts({ ...changes, prompt: { origin } })) });
    expect(rules((await judge('tool_output')).findings)).toEqual(['source-authority']);
    expect((await judge('user_input')).findings).toEqual([]);
  });

  it("take the span's prompt where the host left none", async () => {
    const chain = await only({ spans, receipts: jsonl(receipts({ prompt: null })) });
    expect(chain.counts.prompt).toBe(1);
  });

  it('stay verified when the span has no arguments', async () => {
    const bare = otlpTraces([toolSpan(2, 0, [CALL, 'invoice.pay'])]);
    expect((await only({ bare, receipts: jsonl(receipts()) })).verdict).toBe('verified');
  });

  it('stay two attempts when one span covers both', async () => {
    const events = receipts({ tool: { spans: [spanId(3)], status: 'incomplete' } });
    const timestamp = new Date(T0 + 5000).toISOString();
    const retry = { ...events[2], event_id: 'a-0', span_id: 'retry', spans: [spanId(4)], timestamp };
    const replay = {
      ...events[3],
      event_id: 'a-1',
      span_id: 'replay',
      parent_id: 'retry',
      result: 'replayed',
      timestamp,
    };
    const chain = await only({
      spans,
      receipts: jsonl([...events, { ...retry, status: 'completed' }, replay]),
    });
    expect([chain.counts.tool, chain.faults, chain.verdict]).toEqual([2, [], 'verified']);
  });

  it("do not take a span's error after a denial for a call that ran", async () => {
    const denial = receipts({
      prompt: { origin: 'tool_output' },
      decision: { outcome: 'deny', call_id: CALL },
    }).slice(0, 2);
    const judge = (rest) =>
      only({ spans: otlpTraces([toolSpan(20, 0, PAY, {}, rest)]), receipts: jsonl(denial) });
    expect((await judge({ status: { code: 2 } })).verdict).toBe('unverifiable');
    expect((await judge({ status: { code: 2 }, kind: 2 })).verdict).toBe('unverifiable');
    expect((await judge({})).verdict).toBe('violated');
  });
});

describe("receipts beside a proxy's log", () => {
  const judge = (log) => only({ spans, log, receipts: jsonl(receipts({ effect: { request_id: 'r-1' } })) });

  it('speak for the request whose id they carry', async () => {
    expect((await judge(logged('/a', 201))).verdict).toBe('verified');
    const afterRedirect = await judge(logged('/old', 307, 'r-0') + logged('/a', 201));
    expect([afterRedirect.verdict, afterRedirect.leads]).toEqual(['verified', []]);
  });

  it('do not speak for a write that left no receipt', async () => {
    expect((await judge(logged('/a', 201) + logged('/b', 201, 'r-2'))).verdict).toBe('unverifiable');
    expect((await judge(logged('/a', 201) + logged('/b', 201))).verdict).toBe('unverifiable');
  });
});

describe('ordinary logs alone', () => {
  it('show a redirected write as a lead', async () => {
    const chain = await only({ spans, log: logged('/a', 307) + logged('/b', 201, 'r-2') });
    expect(chain.verdict).toBe('unverifiable');
    expect(chain.leads).toMatchObject([{ rule: 'write-redirected', expected: '/a', actual: '/b' }]);
  });

  it.each([
    ['an added slash', logged('/a', 308) + logged('/a/', 201, 'r-2')],
    ['a redirect that is not followed', logged('/a', 307)],
    ['a redirected read', logged('/a', 307, 'r-1', 'GET') + logged('/b', 201, 'r-2')],
    ['a refusal and another write', logged('/a', 403) + logged('/b', 201, 'r-2')],
  ])('raise no lead for %s', async (_, log) => {
    expect((await only({ spans, log })).leads).toEqual([]);
  });

  it("do not blame a clock for the effect of a retried call's first attempt", async () => {
    const line = (second, message) => ({
      time: new Date(T0 + second * 1000).toISOString(),
      message: { jsonrpc: '2.0', ...message },
    });
    const attempt = (id) => ({
      id,
      method: 'tools/call',
      params: { name: PAY[1], arguments: PAY[2], _meta: { traceparent: `00-${TRACE}-${spanId(id)}-01` } },
    });
    const capture = jsonl([
      line(0.5, attempt(3)),
      line(60, attempt(4)),
      line(61, { id: 4, result: { content: [] } }),
    ]);
    expect((await only({ spans, capture, log: logged('/a', 201) })).faults).toEqual([]);
  });
});
