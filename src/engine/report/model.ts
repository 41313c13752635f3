import type { Disposition } from '../case/blank';
import type { Extra } from '../model/extras';
import type { Fault, Profile, Stage, Verdict } from '../model/words';
import type { Graph } from '../views/graph';
import type { Ending } from '../views/list';
import type { MatrixValue } from '../views/matrix';

/** The report as data. All text in it has been redacted, so a renderer needs only to escape it. */

export const REPORT_VERSION = 1;

export interface Place {
  readonly file: string;
  readonly line: number;
}

export interface Citation extends Place {
  readonly stage: Stage;
  readonly eventId: string;
}

export interface Signed {
  readonly author: string;
  readonly at: string;
}

/** What the analyst has attached to one subject. */
export interface Remarks {
  readonly about: string;
  readonly starred: boolean;
  readonly tags: readonly string[];
  readonly notes: readonly (Signed & { readonly text: string })[];
  readonly disposition?: Signed & { readonly value: Disposition };
}

export interface Said {
  readonly rule: string;
  readonly sentence: string;
  readonly evidence: readonly Citation[];
}

export interface Action {
  /** The chain's id. */
  readonly chain: string;
  readonly operation: string;
  readonly target?: string;
  readonly principal?: string;
  readonly verdict: Verdict;
  /** A refused call can be verified too, so the verdict alone does not say that it ran. */
  readonly ending: Ending;
  readonly time?: string;
  readonly source: Place;
}

export interface ReportFinding extends Said {
  readonly id: string;
  readonly title: string;
  readonly stage: Stage;
  readonly field?: string;
  readonly expected?: string;
  readonly actual?: string;
  readonly restsOnAnalyst: boolean;
  readonly action: Action;
  readonly remarks: readonly Remarks[];
}

export type MatrixCell = Pick<MatrixValue, 'field' | 'state' | 'text' | 'mark' | 'against'>;

/** Log content that the analyst has added. */
export interface Content extends Place {
  readonly kind: Extra;
  readonly stage: Stage;
  readonly text: string;
}

/** One chain in full. */
export interface Exhibit extends Action {
  readonly blocked: boolean;
  readonly restsOnAnalyst: boolean;
  readonly sentence: string;
  readonly missing: readonly Stage[];
  readonly counts: Readonly<Record<Stage, number>>;
  /** With their other witnesses and versions. */
  readonly events: readonly Citation[];
  /** Where the events in the matrix stand, in the order of its values. */
  readonly columns: Readonly<Record<Stage, readonly Place[]>>;
  readonly matrix: readonly {
    readonly label: string;
    readonly cells: Readonly<Record<Stage, readonly MatrixCell[]>>;
  }[];
  readonly graph: Graph;
  readonly leads: readonly Said[];
  readonly unsure: readonly Said[];
  readonly faults: readonly Said[];
  /** On the chain, its events and its links. */
  readonly remarks: readonly Remarks[];
  readonly content: readonly Content[];
}

export interface Timeline {
  readonly start?: string;
  readonly end?: string;
  /** For each component, how many events fall in each equal slice of the time between `start` and `end`. */
  readonly lanes: readonly { readonly component: string; readonly events: readonly number[] }[];
  /** The reported actions that have a time. `slice` and `lane` are indexes. */
  readonly marks: readonly { readonly chain: string; readonly lane: number; readonly slice: number }[];
  readonly untimed: number;
  readonly actions: readonly Action[];
}

export interface ReportFile {
  readonly name: string;
  readonly sha256: string;
  readonly bytes: number;
  readonly format: string;
  readonly records: number;
  readonly used: number;
  readonly ignored: number;
  readonly rejected: number;
  readonly events: number;
  readonly error?: string;
  /** The first of each. */
  readonly problems: readonly { readonly line: number; readonly cause: string }[];
  readonly notices: readonly { readonly line?: number; readonly sentence: string }[];
}

export interface ReportCoverage {
  readonly highestProfile: Profile;
  readonly sources: readonly {
    readonly name: string;
    readonly format: string;
    readonly stages: Readonly<Record<Stage, number>>;
    readonly cannotProve: string;
  }[];
  readonly gaps: readonly { readonly sentence: string; readonly collect: readonly string[] }[];
  readonly faults: readonly { readonly fault: Fault; readonly chains: number }[];
  readonly skews: readonly {
    readonly component: string;
    readonly against: string;
    readonly leastOffsetMs: number;
  }[];
}

export interface ReportRule {
  readonly id: string;
  readonly title: string;
  readonly kind: 'rule' | 'lead';
  readonly when: string;
  readonly limits?: string;
  readonly holds: number;
  readonly violated: number;
  readonly cannotTell: number;
  readonly leads: number;
}

export interface Report {
  readonly tracebindReport: typeof REPORT_VERSION;
  readonly version: string;
  readonly profile: Profile;
  readonly title: string;
  readonly summary: string;
  readonly counts: Readonly<
    Record<Verdict | 'events' | 'chains' | 'withLeads' | 'unclaimedEffects' | 'rejected', number>
  >;
  /** What the case has and the report does not show, in sentences. */
  readonly omissions: readonly string[];
  readonly findings: readonly ReportFinding[];
  /** The ids of the chains that are shown apart from any finding. */
  readonly picked: readonly string[];
  /** The chains of the findings, then the picked ones. */
  readonly chains: readonly Exhibit[];
  readonly timeline: Timeline;
  readonly coverage: ReportCoverage;
  readonly judgements: readonly (Signed & {
    readonly action: 'confirm' | 'reject';
    readonly parent: Citation;
    readonly child: Citation;
  })[];
  readonly offsets: readonly { readonly component: string; readonly ms: number }[];
  /** On subjects that are gone, or in no chain. */
  readonly otherRemarks: readonly Remarks[];
  readonly files: readonly ReportFile[];
  readonly rules: readonly ReportRule[];
  readonly disclosure: { readonly included: readonly Extra[]; readonly pseudonyms: boolean };
  /** `line` lacks the output file. `needs` explains each word of it that stands for a file. */
  readonly command: { readonly line: string; readonly needs: readonly string[] };
}
