import type { EventMark, Subject } from '../../engine/case/casework';
import { locateAnnotations, unpinned, type Whereabouts } from '../../engine/case/locate';
import { findingSubject } from '../../engine/case/subjects';
import { formatCount } from '../../engine/model/text';
import type { Profile } from '../../engine/model/words';
import { chainClaims, eventRef } from '../../engine/views/claims';
import { type ChainFilter, filtered } from '../../engine/views/filter';
import { chainTitle } from '../../engine/views/labels';
import type { Workspace } from '../../engine/workspace';

const MOST_AT_ONCE = 10_000;

export default class AnnotationService {
  constructor(private readonly workspace: Workspace) {}

  locate(profile: Profile, subjects: readonly Subject[]): Whereabouts[] {
    return locateAnnotations(
      this.workspace.analysis(profile),
      subjects.map((subject) => ({ subject })),
    );
  }

  unpin(sourceId: number, marks: readonly EventMark[]): [number, EventMark][] {
    return unpinned(this.workspace.evidence.table, sourceId, marks);
  }

  /** The findings of the chains that pass a filter: of its rule alone, if it names one. */
  findings(profile: Profile, filter: ChainFilter): Subject[] {
    const analysis = this.workspace.analysis(profile);
    const matches = filtered(analysis, filter);
    const chains = [...matches.keys()].filter(
      (chain) => matches[chain] && analysis.judgement.violatedAt[chain],
    );
    if (chains.length > MOST_AT_ONCE)
      throw new Error(`at most ${formatCount(MOST_AT_ONCE)} chains can be marked at once; narrow the filter`);
    return chains.flatMap((chain) =>
      chainClaims(analysis, chain, ['finding'])
        .findings.filter(({ rule }) => rule === (filter.rule ?? rule))
        .map((finding) =>
          findingSubject(
            eventRef(analysis, analysis.chains.anchor(chain)),
            chainTitle(analysis, chain),
            finding,
          ),
        ),
    );
  }
}
