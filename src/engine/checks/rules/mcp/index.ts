import { observedRule } from '../../observed';
import type { Rule, RuleInfo } from '../../rule';
import { toolShadowing } from './shadowing';

type Info = Pick<RuleInfo, 'id' | 'title' | 'when' | 'limits' | 'threat'>;

/** The reader of MCP traffic works out these answers, as they rest on messages that are not events. */
const observed = (kind: RuleInfo['kind'], info: Info): Rule =>
  observedRule(
    { ...info, kind, group: 'MCP', stages: ['tool'], needs: { tool: ['observations'] } },
    { needsRun: true },
  );

export const mcpRules: readonly Rule[] = [
  observed('rule', {
    id: 'mcp-tool-changed',
    title: 'A call after the tool was redefined',
    when: 'a tool ran although its description or schema, as last listed, differs from the first listing on the same connection. A change between connections or credentials, or of the title or annotations, is a lead, and a change that no call follows is a notice',
    limits:
      'It does not show that the change was hostile, or that nobody approved it. A definition that was hostile from the start, or a change that was never listed, is not seen.',
    threat: { stride: 'T', maestro: 'L7', asi: 'ASI04' },
  }),
  observed('rule', {
    id: 'mcp-arguments-changed',
    title: 'Arguments changed after they were confirmed',
    when: "a tool ran on a retry that accepts the server's question and echoes its request state, but has other arguments than the request that the question was about",
    limits: 'Without a request state, a retry with other arguments is read as a new call.',
    threat: { stride: 'T', maestro: 'L3', asi: 'ASI09', mast: 'FM-2.6' },
  }),
  toolShadowing,
  observed('lead', {
    id: 'mcp-duplicate-delivery',
    title: 'A call that may have been delivered twice',
    when: 'a request or its answer is on record twice under one id, a request other than a read is sent again while an equal one has no result, or the state of an input round is used again',
    limits: 'MCP has no idempotency key. Only an effect source shows whether the work was done twice.',
    threat: { stride: 'T', maestro: 'L3', asi: 'ASI08', mast: 'FM-1.3' },
  }),
  observed('lead', {
    id: 'mcp-cancelled-call',
    title: 'A cancelled call that carried on',
    when: 'progress, a result or a completed task follows the cancellation of a call',
    limits: 'A server may ignore a cancellation, and one that stays silent may have carried on too.',
    threat: { stride: 'R', maestro: 'L3', asi: 'ASI08', mast: 'FM-1.5' },
  }),
  observed('lead', {
    id: 'mcp-unsolicited-request',
    title: 'A request that the server had no cause to make',
    when: 'a server asks for sampling or elicitation that the client did not offer. Such a request outside any call is a notice',
    limits: 'A capture that starts late may lack the call that the request belongs to.',
    threat: { stride: 'E', maestro: 'L7', asi: 'ASI01' },
  }),
  observed('lead', {
    id: 'mcp-accepted-request',
    title: 'An accepted elicitation or sampling request',
    when: "during a call the client accepted a server's question, or ran a server's prompt on its model. Outside any call it is a notice",
    limits:
      'This is no approval: the server words the question, nothing names who answered, and the answer is not bound to the arguments.',
    threat: { stride: 'I', maestro: 'L3', asi: 'ASI09' },
  }),
  observed('lead', {
    id: 'mcp-list-flood',
    title: 'A flood of list_changed notifications',
    when: 'a call follows ten or more list_changed notifications with no call and no pause of ten seconds between them. With no call after it, the flood is a notice',
    limits: 'A server that registers many tools one by one looks the same.',
    threat: { stride: 'D', maestro: 'L4', asi: 'ASI08' },
  }),
  observed('lead', {
    id: 'mcp-auth-step-up',
    title: 'A call that went through after a refusal',
    when: 'a call was refused with HTTP 401 or 403 and taken when it was sent again. A 403 for a request other than a call is a notice',
    limits:
      'The challenge names the scope that was needed, not what was granted or by whom. A first 401 is the usual way to log in.',
    threat: { stride: 'E', maestro: 'L6', asi: 'ASI03' },
  }),
  observed('lead', {
    id: 'mcp-header-mismatch',
    title: 'Headers that contradict the request',
    when: 'the Mcp-Method, Mcp-Name or Mcp-Param header of a call differs from its body, so that a gateway may have judged another call than the server got',
    limits: 'A server must refuse such a request. The status of the call shows whether it did.',
    threat: { stride: 'S', maestro: 'L4', asi: 'ASI02' },
  }),
];
