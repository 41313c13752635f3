import { asObject, asText, isObject, type JsonObject } from '../../../../model/json';
import { clip, quote } from '../../../../model/text';
import type { Call, Input } from './call';
import { requestText } from './content';
import type { Envelope } from './message';

export function inputOf(method: string, params: JsonObject): Input {
  return { method, text: clip(requestText(params), 1000) };
}

export function inputNoun({ method, text }: Input): string {
  return method === 'sampling/createMessage'
    ? `request to run the server's prompt ${quote(text)} on the client's model`
    : `question ${quote(text)}`;
}

/** Records the client's answer, and returns a sentence if it went along. What a person typed is not kept. */
export function answerInput(input: Input, result: unknown): string | undefined {
  const { action, content } = asObject(result);
  input.answer = asText(action) ?? (isObject(result) ? 'answered' : 'error');
  if (input.method === 'sampling/createMessage' && isObject(result))
    return `The client granted the ${inputNoun(input)}.`;
  if (action !== 'accept') return undefined;
  const fields = Object.entries(asObject(content)).map(([name, value]) =>
    typeof value === 'boolean' ? `${name}: ${value}` : name,
  );
  const filled = fields.length > 0 ? `, filling in ${quote(fields.join(', '))}` : '';
  return `The client accepted the server's ${inputNoun(input)}${filled}. Who answered is not recorded.`;
}

export function addInput(call: Call, key: string, input: Input): void {
  call.inputs ??= new Map();
  call.inputs.set(key, input);
}

/** The client's answer to a request that surely belongs to this call. */
export function answerForCall(call: Call, input: Input, result: unknown, envelope: Envelope): void {
  const accepted = answerInput(input, result);
  call.cite(envelope.at);
  if (accepted) call.lead('mcp-accepted-request', accepted);
  if (input.answer === 'accept') call.refusal = undefined;
  if (input.answer !== 'decline' && input.answer !== 'cancel') return;
  call.refusal = { by: 'client', reason: `elicitation: ${input.answer}`, envelope };
  // In a HAR file the call's whole stream, its error included, stands before this answer.
  if (call.status === 'failed') call.status = 'denied';
}

/** Takes the requests inside a result or a task. Polls repeat them, and a later round may reuse a key. */
export function takeInputRequests(call: Call, requests: unknown): void {
  for (const [key, value] of Object.entries(asObject(requests))) {
    const { method, params } = asObject(value);
    const input = inputOf(String(method), asObject(params));
    const known = call.inputs?.get(key);
    if (known?.text === input.text && known.method === input.method) continue;
    if (known) addInput(call, `${key} ${call.inputs?.size}`, known);
    addInput(call, key, input);
  }
}

export function takeInputResponses(call: Call, responses: unknown, envelope: Envelope): void {
  for (const [key, result] of Object.entries(asObject(responses))) {
    let input = call.inputs?.get(key);
    if (!input) {
      const { action, model } = asObject(result);
      input = inputOf(action ? 'elicitation/create' : model ? 'sampling/createMessage' : 'roots/list', {});
      addInput(call, key, input);
    }
    answerForCall(call, input, result, envelope);
  }
}
