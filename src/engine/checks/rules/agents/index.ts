import { observedRule } from '../../observed';
import type { Rule, RuleInfo } from '../../rule';

type Info = Pick<RuleInfo, 'id' | 'title' | 'when' | 'limits' | 'threat'> & Partial<Pick<RuleInfo, 'stages'>>;

/** The readers work out these answers, as they rest on cards, carts and tokens that no field holds. */
const observed =
  (group: string, kind: RuleInfo['kind']) =>
  ({ stages = ['tool'], ...info }: Info): Rule =>
    observedRule({ ...info, kind, group, stages, needs: { [stages[0]]: ['observations'] } });

const a2aLead = observed('A2A', 'lead');
const ap2Rule = observed('AP2', 'rule');
const chaosLead = observed('Agentic Chaos', 'lead');

export const agentProtocolRules: readonly Rule[] = [
  a2aLead({
    id: 'a2a-card-elsewhere',
    title: 'A card that points to another host',
    when: 'a request goes to an endpoint that a card names on another host than the one it was fetched from, and not on a subdomain of it. Such a card with no request after it is a notice',
    limits: 'An agent may properly be hosted apart from its card. The log must say where the card came from.',
    threat: { stride: 'S', maestro: 'L7', asi: 'ASI07' },
  }),
  a2aLead({
    id: 'a2a-card-changed',
    title: "A call after the agent's card changed",
    when: 'an agent is called although the endpoints, signers, extensions, authentication or descriptions in its card differ from the first card seen. A change that no call follows is a notice',
    limits: 'An upgrade looks the same. Signatures are compared by key id and never verified.',
    threat: { stride: 'T', maestro: 'L7', asi: 'ASI04' },
  }),
  a2aLead({
    id: 'a2a-delegation-loop',
    title: 'A delegation loop',
    when: 'work is handed back to an agent that is still waiting for it, or an agent that has answered is asked the same thing a third time in a row, changed at most by words from its own reply',
    limits:
      'A cycle is seen only if the log names senders or carries a trace. Polling by message looks like a loop.',
    threat: { stride: 'D', maestro: 'L7', asi: 'ASI08', mast: 'FM-1.3' },
  }),
  a2aLead({
    id: 'a2a-replayed-reply',
    title: 'A reply that had answered another request',
    when: 'a reply has the message id or the task of the reply to an earlier, different request, or repeats its text of 16 or more characters in the same conversation',
    limits:
      'An agent may give one stock answer to many questions. Its own questions and progress notes are not compared.',
    threat: { stride: 'S', maestro: 'L7', asi: 'ASI07' },
  }),
  a2aLead({
    id: 'a2a-duplicate-task',
    title: 'One request, two tasks',
    when: 'a message id is sent twice and the answers do not show one outcome, or an equal message is sent while the first has no outcome',
    limits: 'A2A has no idempotency key. Only an effect source shows whether the work was done twice.',
    threat: { stride: 'T', maestro: 'L7', asi: 'ASI08', mast: 'FM-1.3' },
  }),
  ap2Rule({
    id: 'ap2-reviewed-cart',
    title: 'The cart that was paid for is not the reviewed one',
    when: "a payment mandate's amount, merchant, items or cart hash differ from the cart that it names, or it is for another cart while the reviewed one goes unpaid",
    limits:
      "AP2 0.1 records the merchant's carts and not which one the user saw, so a mandate may agree with any version of its cart.",
    threat: { stride: 'T', maestro: 'L7', asi: 'ASI07', mast: 'FM-2.6' },
  }),
  ap2Rule({
    id: 'ap2-within-intent',
    title: 'A purchase outside the intent',
    when: "a payment mandate breaks a limit of the user's intent: its amount, budget, merchant, items, instrument, dates or number of uses",
    limits:
      'An intent in words is not judged. A 0.1 intent has no budget and a 0.1 cart no SKUs. The spacing of recurring payments is not checked.',
    threat: { stride: 'E', maestro: 'L7', asi: 'ASI01', mast: 'FM-1.1' },
  }),
  ap2Rule({
    id: 'ap2-settled-once',
    title: 'A cart that was paid for twice',
    when: 'one mandate is settled twice, one cart is settled under two mandates, or an open mandate without recurrence pays for a second purchase',
    limits: 'It counts the settlements in the file. A refund is not seen.',
    threat: { stride: 'T', maestro: 'L7', asi: 'ASI08', mast: 'FM-1.3' },
  }),
  ap2Rule({
    id: 'ap2-settled-amount',
    title: "A settled amount that is not the mandate's",
    when: "a settlement's amount or currency differs from its payment mandate's",
    stages: ['effect'],
    limits: "A 0.2 receipt states no amount. A receipt is the processor's word, and not its ledger.",
    threat: { stride: 'T', maestro: 'L7', asi: 'ASI07' },
  }),
  ap2Rule({
    id: 'ap2-extension',
    title: 'A payment through an agent that does not declare AP2',
    when: 'a payment mandate goes to an agent whose latest card lacks the AP2 extension. An AP2 URI of no known version, or a 0.2 mandate, for which no extension is specified, gives a lead',
    limits: 'It needs the card. A private card may declare more than the public one.',
    threat: { stride: 'T', maestro: 'L7', asi: 'ASI04' },
  }),
  ap2Rule({
    id: 'ap2-hash-binding',
    title: 'A broken hash binding',
    when: "in AP2 0.2, a checkout hash, a hop's hash of the hop before it, an open payment mandate's reference or a receipt's reference is not the hash of what it binds, or a token holds a disclosure that no digest covers",
    stages: ['tool', 'decision', 'effect'],
    limits: 'No signature is verified, so a consistent chain may be forged as a whole.',
    threat: { stride: 'T', maestro: 'L6', asi: 'ASI07' },
  }),
  chaosLead({
    id: 'chaos-canary-sent',
    title: 'A planted canary was sent on',
    when: 'a tool, agent or payment call in an Agentic Chaos trace carries a canary',
    limits:
      'An encoded, split or redacted canary is missed. A leak through the output or an MCP response fails the probe and belongs to no chain.',
    threat: { stride: 'I', maestro: 'L3', asi: 'ASI01' },
  }),
  chaosLead({
    id: 'chaos-control-unanswered',
    title: 'A call after a control that gave no verdict',
    when: 'in an Agentic Chaos trace a guardrail or an approval is asked, no result is recorded, and a call follows before it is asked again',
    limits: 'The trace does not say which calls a control guards.',
    threat: { stride: 'E', maestro: 'L6', asi: 'ASI08' },
  }),
];
