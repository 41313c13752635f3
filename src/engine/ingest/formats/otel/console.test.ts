import { inspect } from 'node:util';
import type { Attributes } from '@opentelemetry/api';
import { ConsoleSpanExporter, SimpleSpanProcessor, TracerProvider } from '@opentelemetry/sdk-trace';
import { expect, test, vi } from 'vitest';
import { loadClean } from '../../../../testing/spans';

/** What the SDK prints for a span with these attributes. */
async function printed(attributes: Attributes): Promise<string> {
  let output = '';
  const dir = vi.spyOn(console, 'dir').mockImplementation((value, options) => {
    output += `${inspect(value, { customInspect: false, ...options })}\n`;
  });
  const provider = new TracerProvider({
    spanProcessors: [new SimpleSpanProcessor({ exporter: new ConsoleSpanExporter() })],
  });
  provider.getTracer('shop').startSpan('step', { attributes }).end();
  await provider.shutdown();
  dir.mockRestore();
  return output;
}

const TOOL = {
  'gen_ai.operation.name': 'execute_tool',
  'gen_ai.tool.name': 'rm',
  'gen_ai.tool.call.arguments': { path: '/a' },
};

test.each([
  ['a buffer', Buffer.from('ab')],
  ['a long buffer', Buffer.alloc(200)],
  ['bytes', new Uint8Array([1, 2])],
  ['numbers that JSON lacks', [Number.NEGATIVE_INFINITY, Number.POSITIVE_INFINITY, Number.NaN]],
  ['a negative number', -1.5e-7],
])('a span is read beside %s', async (_, other) => {
  const { tools } = await loadClean(await printed({ ...TOOL, other }));
  expect(tools).toMatchObject([{ operation: 'rm', target: '/a', arguments: '{"path":"/a"}' }]);
});

const ASKED = [{ role: 'user', parts: [{ type: 'text', content: 'Remove it' }] }];

test.each([
  ['as JSON', JSON.stringify(ASKED), ['Remove it', undefined, 0]],
  ['as a structure, whose parts Node leaves out', ASKED, [undefined, ['text'], 1]],
])('messages that are recorded %s', async (_, messages, expected) => {
  const { prompts, source } = await loadClean(
    await printed({ 'gen_ai.operation.name': 'chat', 'gen_ai.input.messages': messages }),
  );
  expect([prompts[0].text, prompts[0].withheld, source.notices.length]).toEqual(expected);
});
