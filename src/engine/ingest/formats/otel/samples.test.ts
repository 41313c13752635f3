import { describe, expect, test } from 'vitest';
import { hasSamples, samples } from '../../../../testing/shared';
import { loadClean } from '../../../../testing/spans';

const ASK = ['ask_research_specialist', 'lookup_stock_price', 'ask_math_specialist'];
// biome-ignore format: a table of file, format, records, prompts, decisions and calls
const EXPECTED = [
  ['otel/tempo-batches-adk.json', 'otlp', 86, 1, 0, ['helm_list_releases']],
  ['otel/jaeger-adk-mcp.json', 'jaeger', 125, 1, 0, ['helm_list_releases']],
  ['otel/otlp-lines-copilot.jsonl', 'otlp', 5, 0, 0, ['apply_patch', 'run_build', 'file_search']],
  ['otel/otlp-base64-mcp-tool.json', 'otlp', 1, 0, 0, ['slack_search_public_and_private']],
  ['otel/flat-openllmetry.json', 'otel-flat', 17, 3, 0, [...ASK, 'multiply_numbers', 'multiply_numbers']],
  ['otel/flat-openinference.json', 'otel-flat', 19, 2, 0, [ASK[2], 'multiply_numbers', 'divide_numbers', 'divide_numbers']],
  ['otel/zipkin-shared-spans.json', 'zipkin', 16, 0, 0, []],
  ['otel/otlp-logs-claude-code.json', 'otlp', 14, 1, 0, []],
  ['otel/flat-events-claude-code.json', 'otel-flat', 5, 0, 1, ['Bash', 'Write', 'Read']],
  ['otel/flat-events-codex.json', 'otel-flat', 2, 0, 1, ['exec_command']],
  ['gateways/langfuse-openai-agents.json', 'langfuse', 5 + 1, 1, 0, ['get_weather']],
  ['gateways/langfuse-claude-mcp.json', 'langfuse', 7 + 1, 1, 0, ['get_weather', 'get_weather']],
  ['gateways/langsmith-post-patch.json', 'langsmith', 2, 1, 0, []],
];
const read = (path) => loadClean(samples(path));

describe.skipIf(!hasSamples)('third-party samples', () => {
  test.each(EXPECTED)('%s', async (path, format, records, prompts, decisions, calls) => {
    const loaded = await read(path);
    expect(loaded.source).toMatchObject({ format, records });
    expect([loaded.prompts.length, loaded.of('decision').length]).toEqual([prompts, decisions]);
    expect(loaded.tools.map(({ operation, status }) => [operation, status])).toEqual(
      calls.map((name) => [name, 'completed']),
    );
    expect(loaded.chains.map(({ verdict }) => verdict)).toEqual(calls.map(() => 'unverifiable'));
  });

  test('loaded together, they give the same chains as apart', async () => {
    const outline = ({ chains }) =>
      chains.map(({ verdict, counts, missing }) => JSON.stringify([verdict, counts, missing]));
    const apart = await Promise.all(EXPECTED.map(([path]) => read(path)));
    const together = await loadClean(samples(...EXPECTED.map(([path]) => path)));
    expect(outline(together).sort()).toEqual(apart.flatMap(outline).sort());
  });

  test.each([
    ['otel/tempo-batches-adk.json', 'list all helm releases', '{}'],
    [
      'otel/jaeger-adk-mcp.json',
      'I need all the Helm releases right now!!',
      '{"all_namespaces":"true","output":"json"}',
    ],
  ])('%s: the proposal is a witness, and no HTTP span is under the call', async (path, text, args) => {
    const { prompts, tools } = await read(path);
    expect(prompts).toMatchObject([{ text, origin: 'user_input' }]);
    expect(tools).toMatchObject([
      { arguments: args, parent_id: prompts[0].span_id, witnesses: [{ witness: 'model' }] },
    ]);
    expect(tools[0].spans).toHaveLength(1);
  });

  test('base64 ids are decoded, and masked values are withheld', async () => {
    const [tool] = (await read('otel/otlp-base64-mcp-tool.json')).tools;
    expect(tool).toMatchObject({ trace_id: '9ae91091a894607ae6fd96ec50a18593', spans: ['55a083044466bb4c'] });
    expect(tool.withheld).toEqual(expect.arrayContaining(['args_digest', 'output']));
  });

  test('a sub-agent under its tool is a stated link, and one beside it an inferred link', async () => {
    const nested = await read('otel/flat-openinference.json');
    expect(nested.prompts[0].text).toBe('What is 42 multiplied by 17, then divided by 3?');
    expect(nested.prompts[1]).toMatchObject({
      origin: 'agent_generated',
      parent_id: nested.tools[0].span_id,
    });
    expect(nested.prompts[1].link_basis).toBeUndefined();
    expect(nested.tools.slice(2).map((tool) => JSON.parse(tool.arguments).a)).toEqual([0, 714]);
    const beside = await read('otel/flat-openllmetry.json');
    expect(beside.prompts.map(({ link_basis }) => link_basis)).toEqual([undefined, 'likeness', 'likeness']);
  });

  test('Claude Code: a withheld prompt, and an approved command that is the executed one', async () => {
    expect((await read('otel/otlp-logs-claude-code.json')).prompts).toMatchObject([{ withheld: ['text'] }]);
    const { of, tools } = await read('otel/flat-events-claude-code.json');
    const { target, args_digest } = tools[0];
    expect(of('decision')).toMatchObject([{ outcome: 'allow', decided_by: 'rule', target, args_digest }]);
  });

  test('Langfuse calls are in the order of time, with their own arguments', async () => {
    const { tools, prompts } = await read('gateways/langfuse-claude-mcp.json');
    expect(tools.map((tool) => tool.arguments)).toEqual(['{"city":"Berlin"}', '{"city":"New York"}']);
    expect(prompts[0].text).toBe("What's the weather like in Berlin and New York?");
  });

  test('a trace without an agent says so', async () => {
    const { source } = await read('otel/zipkin-shared-spans.json');
    expect(source.notices).toMatchObject([{ sentence: expect.stringContaining('no agent activity') }]);
  });
});
