import { describe, expect, it } from 'vitest';
import { expectRoundTrip, load } from '../../../../testing/load';
import { hasSamples, samples } from '../../../../testing/shared';

const ok = (count) => Array(count).fill('completed');

/** Requests, results, errors and notifications; the tools listed; each action's status; the MCP leads. */
const EXPECTED = {
  'mcp/recorded-filesystem-2025-11-25.jsonl': [[9, 9, 0, 1], 14, [...ok(5), 'failed', 'failed'], []],
  'mcp/recorded-everything-2025-11-25.jsonl': [
    [17, 15, 1, 14],
    15,
    [...ok(5), 'incomplete'],
    ['mcp-accepted-request', 'mcp-cancelled-call'],
  ],
  'mcp/recorded-http-2025-11-25.har': [[5, 5, 0, 2], 2, ok(1), ['mcp-accepted-request']],
  'mcp/recorded-http-2026-07-28.har': [
    [9, 8, 1, 3],
    1,
    ['completed', 'denied', 'not_started'],
    ['mcp-accepted-request', 'mcp-tool-changed'],
  ],
  'mcp/spec-examples-2026-07-28.jsonl': [[6, 6, 1, 6], 1, ok(2), []],
  'mcp/assembled-tasks-2026-07-28.jsonl': [
    [6, 6, 0, 0],
    0,
    ok(1),
    ['mcp-accepted-request', 'mcp-cancelled-call'],
  ],
  'mcp/assembled-batch-2025-03-26.jsonl': [[6, 6, 0, 2], 0, [...ok(2), 'failed'], []],
  'mcp/assembled-auth-step-up.har': [[3, 1, 0, 0], 0, ok(1), ['mcp-auth-step-up']],
  'mcp/assembled-desktop-mcp.log': [[3, 2, 0, 1], 0, ['completed', 'incomplete'], []],
};

const read = (name) => load(samples(`mcp/${name}`));

describe.skipIf(!hasSamples)('the MCP samples', () => {
  it.each(Object.entries(EXPECTED))('%s', async (path, [messages, tools, statuses, leads]) => {
    const loaded = await load(samples(path));
    const { source, chains } = loaded;
    expect(source.rejected).toBe(0);
    const counts = source.notices
      .at(-1)
      .sentence.match(/\d+(?= (?:request|result|error|notification|tool))/g);
    expect(counts.map(Number)).toEqual([...(messages as number[]), tools]);
    expect(
      loaded
        .of('tool')
        .map(({ status }) => status)
        .sort(),
    ).toEqual(statuses);
    expect(chains.map(({ verdict }) => verdict)).toEqual((statuses as string[]).map(() => 'unverifiable'));
    const raised = chains.flatMap((chain) => chain.leads.map(({ rule }) => rule));
    expect(raised.filter((rule) => rule.startsWith('mcp-')).sort()).toEqual(leads);
    expect(JSON.stringify([loaded.events, source.notices])).not.toMatch(/PLACEHOLDER|state-staging|f0442eee/);
    await expectRoundTrip(loaded);
  });

  it('finds the outcome of a task, the trace of a call and the call that was never answered', async () => {
    const tools = (await read('recorded-everything-2025-11-25.jsonl')).of('tool');
    const byId = (id) => tools.find(({ details }) => details.rpc_ids[0] === id);
    expect(byId(8).output).toMatch(/^# Research Report: tides/);
    expect(byId(5)).toMatchObject({
      trace_id: '0af7651916cd43dd8448eb211c80319c',
      spans: ['00f067aa0ba902b7'],
    });
    expect(byId(6)).toMatchObject({ unanswered: true, details: { cancelled: true } });
    expect(byId(3).details.inputs).toMatchObject([{ answer: 'decline' }]);
  });

  it('folds five requests into three actions', async () => {
    const tools = (await read('recorded-http-2026-07-28.har')).of('tool');
    expect(tools.map(({ details }) => details.rpc_ids)).toEqual([[1, 2], [4, 5], [6]]);
  });

  it('counts the orphans, and reads one tool call and one resource', async () => {
    const { source, of } = await read('spec-examples-2026-07-28.jsonl');
    expect(of('tool').map(({ operation }) => operation)).toEqual(['get_weather', 'resources/read']);
    expect(source.ignored).toMatchObject({
      'progress of no recorded call': 1,
      'a cancellation of no open call': 1,
      'an answer to no recorded request': 1,
    });
  });

  it('reads a Claude Desktop log with two servers and no call', async () => {
    const { source, events } = await load(samples('transcripts/claude-desktop-mcp.log'));
    expect(source).toMatchObject({ format: 'claude-desktop-mcp', records: 48, used: 6, rejected: 0 });
    expect(source.notices).toHaveLength(2);
    expect(events).toEqual([]);
  });

  it('says that a HAR file holds no MCP', async () => {
    const { source } = await load(samples('gateways/har-bedrock-agent.har'));
    expect(source).toMatchObject({ format: 'har', records: 1, events: 0, rejected: 0 });
    expect(source.notices[0].sentence).toMatch(/no MCP traffic/);
  });

  it('keeps the actions of all the samples apart', async () => {
    const { chains } = await load(samples(...Object.keys(EXPECTED)));
    expect(chains).toHaveLength(26);
    expect(chains.filter(({ verdict }) => verdict === 'violated')).toEqual([]);
  });
});
