import type { ContractEvent, ContractFields } from '../model/contract';
import type { JsonObject } from '../model/json';
import type { Location, Notice } from '../model/source';
import type { Stage } from '../model/words';

export interface JsonRecord extends Location {
  /** Integers too large for a double arrive as strings. */
  readonly value: JsonObject;
  /** The entry of `containers` that led here, or the start of one. Empty at the top level. */
  readonly path: string;
  /**
   * The enclosing containers, outermost first, without their lists of records. They fill as the file is read:
   * a member that stands after the list is there by `finish`.
   */
  readonly parents: readonly JsonObject[];
}

export interface TextRecord extends Location {
  /** Without its line end, and without a container runtime's `<time> stdout F ` prefix. */
  readonly text: string;
}

export type Inherited = Partial<Omit<ContractFields, 'stage' | 'timestamp'>>;

/** What an importer makes of a record. The id, the format and the vocabulary are filled in if left out. */
export interface ImportedEvent extends Inherited {
  stage: Stage;
  /** RFC 3339, or epoch seconds, milliseconds, microseconds or nanoseconds. */
  timestamp?: string | number | null;
  /** Fields that it has where it states none itself, the last one winning. Merging objects costs more than storing them. */
  inherits?: readonly Inherited[];
  /** Set if `span_id` or `parent_id` is made from the record's content. Identical records then get numbered ones. */
  derivedSpan?: boolean;
  derivedParent?: boolean;
  /** Other records of this same call in this file. Their values are compared with it. */
  witnesses?: { at: Location; event: ImportedEvent }[];
  /** Facts that no field holds. They are shown, searched and converted, and never compared. */
  details?: JsonObject;
}

export interface Output {
  /** Adds an event at once. `related` are further records behind it, such as the line with a call's result. */
  emit(at: Location, event: ImportedEvent, related?: readonly Location[]): void;
  /** Adds a native contract event, or throws an `InputError` that says what is wrong with it. */
  receipt(at: Location, value: JsonObject): void;
  /** The same for an event with no witnesses whose every value the reader has already checked. */
  checkedReceipt(at: Location, event: ContractEvent): void;
  notice(notice: Notice): void;
  /** For a `grouped` format: whether the record's group is this reader's. If not, it must return `NOT_OWNED`. */
  owns(group: string | undefined): boolean;
}

export const NOT_OWNED = 'left to another thread';

/** Nothing if the record was used, else a short, fixed reason for ignoring it. Throw `InputError` to reject it. */
export type Ignored = string | undefined;

export interface JsonReader {
  read(record: JsonRecord): Ignored;
  /** A line that is not JSON. Without this method, such a line is rejected. */
  stray?(record: TextRecord): Ignored;
  finish?(): void;
}

export interface TextReader {
  read(record: TextRecord): Ignored;
  /** Is asked of every line, blank ones too, before it is framed: does it belong to the record before it? */
  continues?(line: string): boolean;
  /** For a format with `headerIn`: whether it is in the state of a reader that has seen only that header. */
  isAtRest?(): boolean;
  finish?(): void;
}

/** What the analyst supplies for reading. It crosses threads, so it is plain data. */
export interface ReadOptions {
  /** The texts of field mapping files. */
  readonly mappings?: readonly string[];
  /** The texts of key files for checking signatures. Never stored or exported. */
  readonly keys?: readonly string[];
  /** An IANA zone or a UTC offset, for times that name none or an ambiguous one. */
  readonly zone?: string;
}

/** A format as the coverage view and the docs describe it. */
export interface FormatInfo {
  readonly id: string;
  readonly title: string;
  readonly foundAt: string;
  /** The receipts that it can hold. */
  readonly carries: readonly Stage[];
  readonly proves: string;
  readonly cannotProve: string;
}

interface FormatBase extends FormatInfo {
  /** Set if each record stands alone, so that slices of one file can be read in parallel. */
  readonly stateless?: boolean;
  /**
   * Set if records fall into groups, such as traces, that need nothing of each other. Several threads then go through
   * the file, and each interprets the groups that it `owns`.
   */
  readonly grouped?: boolean;
}

export interface JsonFormat extends FormatBase {
  readonly framing: 'json';
  /**
   * Dotted paths to the records inside a wrapper, such as `log.entries`. Arrays on the way are entered, and the
   * wrapper is streamed, never parsed whole. An object with none of these keys is a record itself.
   */
  readonly containers?: readonly string[];
  /** How sure it is, from 0 to 1, that the file that starts with these records is of this format. */
  detect(records: readonly JsonRecord[]): number;
  open(out: Output, options: ReadOptions): JsonReader;
}

export interface TextFormat extends FormatBase {
  readonly framing: 'text';
  detect(lines: readonly string[]): number;
  /** The header among a file's first lines. With it, slices of a table can be read in parallel. */
  headerIn?(lines: readonly string[]): string | undefined;
  /** `header` is given if reading starts below it. */
  open(out: Output, options: ReadOptions, header?: string): TextReader;
}

export type Format = JsonFormat | TextFormat;

/** A confidence for `detect`: 0 if no item passes, else from 0.5 to 0.9 by the share that does. */
export function share<T>(items: readonly T[], test: (item: T) => boolean): number {
  const hits = items.filter(test).length;
  return hits === 0 ? 0 : 0.5 + (0.4 * hits) / items.length;
}

/** A record is used if any of its parts is. */
export function firstUse(parts: readonly Ignored[]): Ignored {
  return parts.includes(undefined) ? undefined : parts[0];
}
