import { asArray, asText, isObject, type JsonObject } from '../../../model/json';
import type { Facts } from './facts';
import { modelInput, REJECTED_CALL, toolRequests, unflattened } from './messages';
import { lastEvent, type SpanEvent } from './span';
import { ANY_INPUT, ANY_OUTPUT, decoded, excerpt, firstOf, recordedCall } from './values';

export const MODEL_INPUT = [
  'gen_ai.input.messages',
  'gcp.vertex.agent.llm_request',
  'ai.prompt.messages',
  'user_prompt',
];
const MODEL_OUTPUT = ['gen_ai.output.messages', 'gcp.vertex.agent.llm_response', 'ai.response.toolCalls'];

/** OpenInference's flattened messages may lack the id or the status of a result, which `input.value` then has. */
function flatInput(own: JsonObject): unknown {
  const messages = unflattened(own, 'llm.input_messages.');
  const last = messages?.at(-1);
  const isLossy =
    last?.role === 'tool' && (!last.tool_call_id || REJECTED_CALL.test(asText(last.content) ?? ''));
  const whole = isLossy ? decoded(own['input.value']) : undefined;
  return isObject(whole) && whole.messages ? whole : messages;
}

/** The same goes for the calls in an answer. */
function flatOutput(own: JsonObject): unknown {
  const messages = unflattened(own, 'llm.output_messages.');
  const whole = own['output.value'];
  const isLossy =
    messages?.every(({ tool_calls }) => asArray(tool_calls).length === 0) &&
    typeof whole === 'string' &&
    /"tool_calls": ?\[\{/.test(whole);
  return isLossy ? whole : messages;
}

/** Fills in what was asked and what the model proposed, from attributes or from the GenAI events. */
export function readExchange(facts: Facts, own: JsonObject, events: readonly SpanEvent[]): Facts {
  const details = lastEvent(events, 'gen_ai.client.inference.operation.details');
  const said = lastEvent(events, 'gen_ai.user.message').content;
  const input =
    firstOf(own, MODEL_INPUT) ??
    details['gen_ai.input.messages'] ??
    flatInput(own) ??
    unflattened(own, 'gen_ai.prompt.') ??
    firstOf(own, ANY_INPUT) ??
    (said === undefined ? undefined : { role: 'user', content: said });
  const { asked, isEcho, results, awaited, answers } = modelInput(input);
  if (answers) facts.answers = answers;
  facts.isEcho = isEcho;
  facts.asked = excerpt(asked?.trim() || undefined);
  // An agent's output repeats what its model spans proposed.
  if (facts.kind !== 'model') return facts;
  for (const result of results) result.at = facts.at;
  if (results.length > 0) facts.results = results;
  if (awaited) facts.awaited = awaited;
  const output =
    firstOf(own, MODEL_OUTPUT) ??
    details['gen_ai.output.messages'] ??
    flatOutput(own) ??
    unflattened(own, 'gen_ai.completion.') ??
    firstOf(own, ANY_OUTPUT) ??
    lastEvent(events, 'gen_ai.choice');
  const requests = toolRequests(output);
  if (requests.length > 0)
    facts.proposals = requests.map(({ id, name, args }) => ({
      callId: id,
      fields: recordedCall(name, args),
    }));
  return facts;
}
