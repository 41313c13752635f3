import type { Rule, RuleInfo } from './rule';
import { acsRules } from './rules/acs';
import { agentProtocolRules } from './rules/agents';
import { approvalBinding } from './rules/approval-binding';
import { approvalReuse } from './rules/approval-reuse';
import { effectBinding, outcomeBinding, principalBinding } from './rules/auto-bindings';
import { effectOnce } from './rules/effect-once';
import { eventConflict } from './rules/event-conflict';
import { inferredLink, unattributedEvent, unknownWrite } from './rules/link-leads';
import { mcpRules } from './rules/mcp';
import { memoryIntegrity } from './rules/memory-integrity';
import { ordinaryLeads } from './rules/ordinary';
import { writeRedirected } from './rules/redirects';
import { scopeBinding } from './rules/scope-binding';
import { sourceAuthority } from './rules/source-authority';
import { targetBinding } from './rules/target-binding';
import { witnessBinding } from './rules/witness-binding';

/** Every built-in rule and lead. Findings at one stage are listed in this order. */
export const RULES: readonly Rule[] = [
  sourceAuthority,
  memoryIntegrity,
  // Silent on other logs, and on theirs more telling than the general rules that follow.
  ...agentProtocolRules,
  approvalBinding,
  scopeBinding,
  targetBinding,
  effectOnce,
  principalBinding,
  effectBinding,
  outcomeBinding,
  approvalReuse,
  eventConflict,
  witnessBinding,
  ...acsRules,
  ...mcpRules,
  ...ordinaryLeads,
  writeRedirected,
  inferredLink,
  unattributedEvent,
  unknownWrite,
];

/** A rule without its code, as it crosses to the page. */
export function ruleInfo({ prepare: _prepare, ...info }: Rule): RuleInfo {
  return info;
}
