import { NONE, type Profile } from '../../engine/model/words';
import type { ChainFilter } from '../../engine/views/filter';
import { type Timeline, type TimelineRequest, timeline } from '../../engine/views/timeline';
import { nearestTwin } from '../../engine/views/twin';
import type { Workspace } from '../../engine/workspace';

export default class InvestigationService {
  constructor(private readonly workspace: Workspace) {}

  timeline(profile: Profile, filter: ChainFilter, request: TimelineRequest): Timeline {
    return timeline(this.workspace.analysis(profile), filter, request);
  }

  /** The id of a chain's nearest good twin, or `null`. */
  twin(profile: Profile, key: string): string | null {
    const analysis = this.workspace.analysis(profile);
    const chain = analysis.chainOfKey(key);
    const twin = chain === NONE ? NONE : nearestTwin(analysis, chain);
    return twin === NONE ? null : analysis.chainId(twin);
  }
}
