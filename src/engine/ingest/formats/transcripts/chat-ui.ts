import { asArray, asObject, asText, type JsonObject } from '../../../model/json';

const callIn = (part: unknown): JsonObject => asObject(asObject(part).toolInvocation ?? part);

/** Whether this is a UI message of Vercel's SDK with a call. Other formats have `parts` too. */
export const hasUiCall = ({ parts }: JsonObject): boolean =>
  Array.isArray(parts) && parts.some((part) => 'toolCallId' in callIn(part));

function outputOf({ state, output, result, errorText, preliminary }: JsonObject): JsonObject | undefined {
  if (state === 'output-denied') return { type: 'execution-denied' };
  if (state === 'output-error') return { type: 'error-text', value: errorText };
  const isFinal = (state === 'output-available' || state === 'result') && preliminary !== true;
  return isFinal ? { type: 'json', value: output ?? result } : undefined;
}

function modelParts(part: JsonObject): JsonObject[] {
  const { toolCallId, type, toolName = asText(type)?.replace(/^tool-/, ''), input, args } = part;
  if (toolCallId === undefined) return [];
  const { id: approvalId, approved, reason, isAutomatic } = asObject(part.approval);
  const parts: JsonObject[] = [{ type: 'tool-call', toolCallId, toolName, input: input ?? args }];
  if (approvalId) parts.push({ type: 'tool-approval-request', approvalId, toolCallId, isAutomatic });
  if (approved !== undefined) parts.push({ type: 'tool-approval-response', approvalId, approved, reason });
  const output = outputOf(part);
  if (output) parts.push({ type: 'tool-result', toolCallId, output });
  return parts;
}

/** A UI message keeps a call, its approval and its result in one part. This gives each a part, as model messages do. */
export function asModelMessage(message: JsonObject): JsonObject {
  if (!hasUiCall(message) || message.tool_calls || Array.isArray(message.content)) return message;
  return { role: message.role, content: asArray(message.parts).map(callIn).flatMap(modelParts) };
}
