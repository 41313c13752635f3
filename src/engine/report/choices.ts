import type { Casework } from '../case/casework';
import type { Analysis } from '../checks/analysis';
import { HAS_LEAD } from '../checks/judge';
import { chainTitle } from '../views/labels';
import { chainsOfKeys, type Selection, select } from './selection';

/** A finding or a chain, as the analyst's own screen lists it. Nothing here is redacted. */
export interface Choice {
  readonly id: string;
  /** The id that the draft has for it, which is an older one if added files have renamed its chain. */
  readonly draftedAs?: string;
  readonly chainId: string;
  readonly heading: string;
  readonly title: string;
  readonly isChosen: boolean;
}

export type Choices = Readonly<Record<'findings' | 'chains', readonly Choice[]>>;

interface Item extends Partial<Pick<Choice, 'id' | 'draftedAs'>> {
  readonly chain: number;
  readonly heading: string;
}

/** What the draft has chosen, in its order, then what a fresh draft would have as well. */
export function reportChoices(analysis: Analysis, casework: Casework): Choices {
  const { findings, chains } = casework.report;
  const chosen = select(analysis, casework);
  const offered = findings || chains ? select(analysis, { ...casework, report: {} }) : chosen;
  const draftedChains = new Map(
    chainsOfKeys(analysis, chains ?? []).map((chain, index) => [chain, chains?.[index]]),
  );
  const listed = (items: (selection: Selection) => Item[]): Choice[] => {
    const choices = new Map<string, Choice>();
    for (const selection of [chosen, offered]) {
      for (const { chain, id = analysis.chainId(chain), ...item } of items(selection)) {
        if (choices.has(id)) continue;
        const [chainId, title] = [analysis.chainId(chain), chainTitle(analysis, chain)];
        choices.set(id, { ...item, id, chainId, title, isChosen: selection === chosen });
      }
    }
    return [...choices.values()];
  };
  return {
    findings: listed(({ findings }) =>
      findings.map(({ chain, finding, draftedAs }) => ({
        chain,
        draftedAs,
        id: finding.id,
        heading: finding.rule,
      })),
    ),
    chains: listed(({ picked, annotations }) =>
      picked.map((chain) => ({
        chain,
        draftedAs: draftedChains.get(chain),
        heading: [
          analysis.verdict(chain),
          annotations.has(chain) && 'marked',
          analysis.judgement.flags[chain] & HAS_LEAD && 'lead',
        ]
          .filter(Boolean)
          .join(' · '),
      })),
    ),
  };
}
