import { Analysis, type Assumptions } from './checks/analysis';
import { Evidence } from './ingest/evidence';
import type { Host } from './ingest/host';
import { ensure } from './model/arrays';
import type { Profile } from './model/words';

/** An open case: its evidence, what the analyst assumes, and the analyses that follow from the two. */
export class Workspace {
  evidence: Evidence;
  private assumed: Assumptions = {};
  private readonly analyses = new Map<Profile, Analysis>();

  constructor(readonly host: Host) {
    this.evidence = new Evidence(host);
  }

  get assumptions(): Assumptions {
    return this.assumed;
  }

  /** Replaces the assumptions that are named, and keeps the others. */
  assume(changes: Assumptions): void {
    this.assumed = { ...this.assumed, ...changes };
  }

  /** The same object until the evidence or the assumptions change, so it can key a cache. */
  analysis(profile: Profile = 'auto'): Analysis {
    const { table } = this.evidence;
    const [any] = this.analyses.values();
    if (any && (any.recorded !== table || any.assumptions !== this.assumed)) this.analyses.clear();
    return ensure(this.analyses, profile, () => new Analysis(table, profile, this.assumed));
  }

  clear(): void {
    this.evidence = new Evidence(this.host);
    this.assumed = {};
    this.analyses.clear();
  }
}
