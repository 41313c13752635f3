/** Where a record stands in its file. Offsets count bytes of the file as read: for gzip, after unpacking. */
export interface Location {
  /** From 1. */
  readonly line: number;
  readonly offset: number;
  readonly length: number;
}

/** A location together with its file. Every claim carries these. */
export interface SourceRef extends Location {
  readonly sourceId: number;
  readonly file: string;
}

export interface Problem extends Location {
  readonly cause: string;
}

/** Something that a reader has to say of a whole source or session and not of one action. */
export interface Notice {
  /** The id of the rule that it belongs to, if any. */
  readonly rule?: string;
  readonly sentence: string;
  readonly at?: Location;
  /** The numbers in the sentence, by name, for views that tabulate them. */
  readonly counts?: Readonly<Record<string, number>>;
  /** The tools that a server lists. A server that was never called has no event to say so. */
  readonly offers?: { readonly server: string; readonly tools: readonly string[] };
}

/** What became of a source's records: `records = used + the sum of ignored + rejected`. */
export interface Tally {
  records: number;
  used: number;
  /** Counts by reason. */
  ignored: Record<string, number>;
  rejected: number;
  events: number;
  /** The first rejections. */
  problems: Problem[];
  notices: Notice[];
}

export interface Source extends Tally {
  /** Stable while the case is open. */
  readonly id: number;
  /** A member of a zip is named `archive.zip/member`. */
  readonly name: string;
  /** Of the file as it was given, before any gunzip. */
  readonly size: number;
  /** Of the same bytes. Absent until hashing has finished. */
  sha256?: string;
  /** A format's id, or `unknown`. */
  format: string;
  /** Why the file as a whole could not be read. */
  error?: string;
}

export function emptyTally(): Tally {
  return { records: 0, used: 0, ignored: {}, rejected: 0, events: 0, problems: [], notices: [] };
}
