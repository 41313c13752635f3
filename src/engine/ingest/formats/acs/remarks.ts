import { ensure } from '../../../model/arrays';
import type { Observation } from '../../../model/contract';
import { asArray, asObject, asText, type JsonObject } from '../../../model/json';
import type { Location } from '../../../model/source';
import { clip, counted, quote, visible } from '../../../model/text';
import type { Output } from '../../format';
import { headOf } from './chain';
import { CHAIN_RULE } from './integrity';
import { CALL, SESSION_END, type Session, type Step } from './step';

/** What is said of sessions and not of actions. The same sentence is said once, at its first record. */
export class Remarks {
  private readonly said = new Map<string, { rule?: string; at: Location; count: number }>();

  add(rule: string | undefined, sentence: string, at: Location): void {
    ensure(this.said, sentence, () => ({ rule, at, count: 0 })).count++;
  }

  report(out: Output): void {
    for (const [sentence, { rule, at, count }] of this.said) {
      out.notice({
        rule,
        at,
        sentence: count > 1 ? `${sentence} (${counted(count, 'time')} in this file)` : sentence,
      });
    }
  }
}

/** The hooks that `acs-core` requires. Either of the two in the second place will do. */
const MANDATORY = [
  ['sessionStart'],
  ['userMessage', 'agentTrigger'],
  ['toolCallRequest'],
  ['toolCallResult'],
  ['agentResponse'],
  ['sessionEnd'],
];
const OPTIONAL = [
  'turnStart',
  'knowledgeRetrieval',
  'memoryContextRetrieval',
  'memoryStore',
  'preCompact',
  'postCompact',
  'subagentStart',
  'subagentStop',
  'skillRegister',
  'skillLoad',
  'skillUnload',
  'turnEnd',
];

const hookNames = (methods: unknown): Set<string> =>
  new Set(asArray(methods).flatMap((method) => asText(method)?.replace('steps/', '') ?? []));

/** What a handshake leaves unguarded. A hook that is optional, and that the agent does not send, is only remarked. */
export function handshakeLeads(hello: Step, terms: JsonObject, remarks: Remarks): Observation[] {
  const leads: Observation[] = [];
  const say = (rule: string, sentence: string, isLead: boolean): void => {
    remarks.add(rule, sentence, (hello.answer ?? hello).at);
    if (isLead) leads.push({ rule, answer: 'lead', sentence });
  };
  const posture = terms.on_decision_failure;
  if (posture === 'proceed') {
    say(
      'acs-failure-posture',
      'The failure posture is “proceed”: when the Guardian is slow or down, steps run without a decision.',
      true,
    );
  } else if (posture !== 'deny') {
    say(
      'acs-failure-posture',
      'The handshake names no failure posture. Whether steps run without a decision is up to the agent’s own setting.',
      false,
    );
  }
  if (!Array.isArray(terms.methods_evaluated)) return leads;

  const evaluated = hookNames(terms.methods_evaluated);
  const isBlind = (hook: string): boolean => !evaluated.has(hook);
  const mandatory = MANDATORY.filter((either) => either.every(isBlind));
  const sent = [...hookNames(hello.payload.methods_implemented)].filter(
    (hook) => isBlind(hook) && !/^(?:system|handshake)\//.test(hook) && !mandatory.flat().includes(hook),
  );
  const rest = OPTIONAL.filter((hook) => isBlind(hook) && !sent.includes(hook));
  const lists = [
    ['Mandatory', mandatory.map((either) => either.join(' or '))],
    ['Offered by the agent', sent],
    ['Optional', rest],
  ] as const;
  const parts = lists.flatMap(([kind, hooks]) =>
    hooks.length > 0 ? `${kind}: ${visible(clip(hooks.join(', '), 400))}.` : [],
  );
  if (parts.length > 0) {
    say(
      'acs-unevaluated-hooks',
      `The Guardian does not evaluate some hooks, so they are allowed unseen. ${parts.join(' ')}`,
      mandatory.length + sent.length > 0,
    );
  }
  return leads;
}

/** Remarks on how a session ends, and on what its own summaries say is missing. */
export function remarkOnEnd({ steps }: Session, remarks: Remarks): void {
  const last = steps.findLast(headOf);
  if (last && !steps.some((step) => step.method === SESSION_END && headOf(step))) {
    const sentence =
      'The audit chain has no answered sessionEnd, so its end is unverified: records after this one could have been cut off without a trace.';
    remarks.add(CHAIN_RULE, sentence, (last.answer ?? last).at);
  }
  const callsInTurn = new Map<string | undefined, number>();
  for (const { method, turn, payload, at } of steps) {
    if (method === CALL) callsInTurn.set(turn, (callsInTurn.get(turn) ?? 0) + 1);
    else if (method === 'steps/turnEnd' && !callsInTurn.has(undefined)) {
      const lost = Number(payload.tool_call_count) - (callsInTurn.get(asText(payload.turn_id)) ?? 0);
      if (lost > 0)
        remarks.add(undefined, `A turn reports ${counted(lost, 'tool call')} more than the file holds.`, at);
    } else if (method === SESSION_END) {
      for (const [kind, count] of Object.entries(asObject(asObject(payload.summary).decision_failures))) {
        const sentence = `A session reports ${counted(Number(count), 'decision failure')} of the class ${quote(kind)}.`;
        if (Number(count) > 0) remarks.add('acs-fail-open', sentence, at);
      }
    }
  }
}
