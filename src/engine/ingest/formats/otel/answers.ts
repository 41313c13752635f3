import { asArray, asObject, asText, type JsonObject } from '../../../model/json';
import type { CallFields } from '../../calls/describe';
import type { Ruling } from './ruling';
import { decoded, recordedCall } from './values';

/** The answer to a request for approval, with which a paused run is resumed. */
export interface Answer {
  /** Absent where answers go by their order. */
  readonly callId?: string;
  /** Absent if the answer neither allows nor refuses. */
  readonly ruling?: Ruling;
  /** The call that a person put in place of the proposed one. */
  readonly edited?: CallFields;
}

/** The Vercel AI SDK keeps requests and answers among the parts of its messages, and does not say who answered. */
export function vercelAnswers(parts: readonly JsonObject[]): Answer[] | undefined {
  let answers: Answer[] | undefined;
  const idOf = (part: JsonObject): unknown => part.approvalId ?? part.approval_id;
  let requests: Map<unknown, JsonObject> | undefined;
  for (const part of parts) {
    if (typeof part.approved !== 'boolean' || idOf(part) === undefined) continue;
    requests ??= new Map(
      parts.filter(({ approved }) => approved === undefined).map((other) => [idOf(other), other]),
    );
    const request = requests.get(idOf(part));
    const callId = asText(request?.toolCallId ?? request?.tool_call_id);
    if (!callId) continue;
    const outcome = part.approved ? 'allow' : 'deny';
    answers ??= [];
    answers.push({
      callId,
      ruling: { outcome, decided_by: 'not_recorded', reason_code: asText(part.reason) },
    });
  }
  return answers;
}

const OUTCOMES = new Map<unknown, 'allow' | 'deny'>([
  ['approve', 'allow'],
  ['edit', 'allow'],
  ['reject', 'deny'],
]);

/** LangChain's human-in-the-loop middleware is resumed with one decision for each call that it held, in their order. */
export function langChainAnswers(recorded: unknown): Answer[] | undefined {
  if (typeof recorded === 'string' && !recorded.slice(0, 200).includes('resume')) return undefined;
  const command = asObject(decoded(recorded));
  const { decisions } = asObject(command.resume ?? asObject(command.input).resume);
  if (!Array.isArray(decisions)) return undefined;
  return asArray(decisions)
    .map(asObject)
    .map(({ type, editedAction, edited_action }) => {
      const outcome = OUTCOMES.get(type);
      const { name, args } = asObject(editedAction ?? edited_action);
      return {
        ruling: outcome && { outcome, decided_by: 'person', reason_code: asText(type) },
        edited: typeof name === 'string' ? recordedCall(name, args) : undefined,
      };
    });
}
