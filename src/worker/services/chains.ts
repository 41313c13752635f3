import { NONE, type Profile } from '../../engine/model/words';
import { type ChainDetail, describeChain, describeEvent, type EventDetail } from '../../engine/views/chain';
import type { ChainFilter } from '../../engine/views/filter';
import type { Graph } from '../../engine/views/graph';
import { nestedGraph } from '../../engine/views/handoffs';
import { type ChainPage, chainPage, listing } from '../../engine/views/list';
import { componentNames, overviewGraph } from '../../engine/views/overview';
import { type Summary, summarise } from '../../engine/views/summary';
import type { Workspace } from '../../engine/workspace';

/** Answers the page's questions about chains. What is not in the case is `null`. */
export default class ChainService {
  constructor(private readonly workspace: Workspace) {}

  summary(profile: Profile): Summary {
    return summarise(this.workspace.analysis(profile));
  }

  page(profile: Profile, filter: ChainFilter, start: number, end: number): ChainPage {
    return chainPage(this.workspace.analysis(profile), filter, start, end);
  }

  /** The place in the list of the chain that holds an event, or -1. */
  position(profile: Profile, filter: ChainFilter, key: string): number {
    const analysis = this.workspace.analysis(profile);
    const chain = analysis.chainOfKey(key);
    return chain === NONE ? -1 : listing(analysis, filter).indexOf(chain);
  }

  /** The chain that holds an event. */
  chain(profile: Profile, key: string): { detail: ChainDetail; graph: Graph } | null {
    const analysis = this.workspace.analysis(profile);
    const chain = analysis.chainOfKey(key);
    return chain === NONE
      ? null
      : { detail: describeChain(analysis, chain), graph: nestedGraph(analysis, chain) };
  }

  event(profile: Profile, key: string): EventDetail | null {
    const analysis = this.workspace.analysis(profile);
    const row = analysis.recorded.rowOfKey(key);
    return row === NONE ? null : describeEvent(analysis, row);
  }

  overview(profile: Profile, filter: ChainFilter): Graph {
    return overviewGraph(this.workspace.analysis(profile), filter);
  }

  components(profile: Profile): string[] {
    return componentNames(this.workspace.analysis(profile));
  }
}
