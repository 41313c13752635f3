import { TAXONOMIES, type Taxonomy } from '../checks/threats';
import type { RuleTally } from './summary';

/** Best first. `partly`: some answers, and some chains of which a rule cannot tell. `idle`: no rule had anything to say. */
export type Reach = 'tested' | 'partly' | 'blind' | 'leads' | 'idle' | 'no_rule';

export interface ThreatCoverage {
  readonly tag: string;
  readonly name: string;
  readonly reach: Reach;
  readonly rules: readonly RuleTally[];
}

/** A lead proves nothing, so only a rule's "holds" or "violated" makes a threat tested. */
export function reachOf(rules: readonly RuleTally[]): Reach {
  const isAnswered = rules.some(
    ({ kind, answers }) => kind === 'rule' && answers.holds + answers.violated > 0,
  );
  if (rules.some(({ answers }) => answers.cannot_tell > 0)) return isAnswered ? 'partly' : 'blind';
  if (isAnswered) return 'tested';
  if (rules.some(({ leads }) => leads > 0)) return 'leads';
  return rules.length > 0 ? 'idle' : 'no_rule';
}

/** Every threat of a taxonomy, with its rules and how far the evidence lets them answer. */
export function threatCoverage(all: readonly RuleTally[], taxonomy: Taxonomy): ThreatCoverage[] {
  return Object.entries(TAXONOMIES[taxonomy].names).map(([tag, name]) => {
    const rules = all.filter(({ threat }) => threat[taxonomy] === tag);
    return { tag, name, rules, reach: reachOf(rules) };
  });
}
