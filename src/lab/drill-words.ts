import { counted } from '../engine/model/text';
import type { Damage, Fate } from './damage';

export const FATES: readonly Fate[] = ['survives', 'unverifiable', 'vanishes'];

/** What is lost beside the findings, gravest first. */
export function otherLosses(damage: Damage): string[] {
  const { accused, unverified, checksLost, receiptsLost, comparisonsLost, leadsLost } = damage;
  const rules = Object.keys(checksLost);
  return [
    accused > 0 && `${counted(accused, 'chain')} newly accused`,
    unverified > 0 && `${counted(unverified, 'chain')} no longer verified`,
    receiptsLost > 0 && `a receipt lost from ${counted(receiptsLost, 'chain')}`,
    comparisonsLost > 0 && `${counted(comparisonsLost, 'comparison')} with an approval lost`,
    rules.length > 0 && `${rules.join(', ')} no longer shown to hold`,
    leadsLost > 0 && `${counted(leadsLost, 'lead')} lost`,
  ].filter((loss) => loss !== false);
}

/** Everything that is lost. Of a dropped field, that is what it buys. */
export function losses(damage: Damage): string[] {
  const { vanishes, unverifiable } = damage;
  return [
    ...(vanishes > 0 ? [`${counted(vanishes, 'finding')} gone without a sign`] : []),
    ...(unverifiable > 0 ? [`${counted(unverifiable, 'finding')} unverifiable`] : []),
    ...otherLosses(damage),
  ];
}

export const SPARE_FIELD_CAVEAT =
  'A field whose loss alone changes nothing may still be the spare key that survives a fault, or catch what this case does not contain.';
