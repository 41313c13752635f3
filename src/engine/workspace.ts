import { assumptionsOf } from './case/assumptions';
import { BLANK_CASEWORK } from './case/blank';
import type { Casework } from './case/casework';
import { Analysis, type Assumptions } from './checks/analysis';
import { Evidence } from './ingest/evidence';
import type { Host } from './ingest/host';
import { ensure } from './model/arrays';
import type { Profile } from './model/words';

/** An open case: its evidence, what the analyst assumes, and the analyses that follow from the two. */
export class Workspace {
  evidence: Evidence;
  casework: Casework = BLANK_CASEWORK;
  private assumed: Assumptions = {};
  private readonly analyses = new Map<Profile, Analysis>();

  constructor(readonly host: Host) {
    this.evidence = new Evidence(host);
  }

  /** Replaces the parts of the casework that are named. Throws, and changes nothing, if they cannot be applied. */
  adopt(changes: Partial<Casework>): void {
    const casework = { ...this.casework, ...changes };
    this.assumed = assumptionsOf(casework, this.evidence.table);
    this.casework = casework;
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
    this.casework = BLANK_CASEWORK;
    this.assumed = {};
    this.analyses.clear();
  }
}
