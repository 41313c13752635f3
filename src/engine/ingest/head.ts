import { ensure, once } from '../model/arrays';
import type { Bytes } from './bytes';
import type { JsonRecord } from './format';
import { OPEN_OBJECT, UNFINISHED, valueEnd } from './framing/extent';
import { JsonFramer } from './framing/json';
import { TextFramer } from './framing/text';

export const FIRST_LOOK = 128 * 1024;
const HOLDER = /"([^"]+)"\s*:\s*[[{]/g;

const decoder = new TextDecoder();

interface Framing {
  readonly records: JsonRecord[];
  readonly problems: string[];
  /** Whether it met a line that is not JSON. */
  hasStrays: boolean;
  /** Where the record starts that the head's end cuts. */
  end: number;
}

/** The start of a file, framed in each of the ways that formats ask for. */
export class Head {
  private readonly framed = new Map<string, Framing>();

  constructor(
    readonly bytes: Uint8Array,
    readonly isWhole: boolean,
  ) {}

  static async read(file: Bytes, size = FIRST_LOOK): Promise<Head> {
    return new Head(await file.read(0, size), size >= file.size);
  }

  get lines(): readonly string[] {
    return this.asText().lines;
  }

  /** What the framings that were asked for have rejected. */
  get problems(): readonly string[] {
    return [this.asText(), ...this.framed.values()].flatMap(({ problems }) => problems);
  }

  /** Whether it holds JSON records and nothing else. */
  get isAllJson(): boolean {
    const { records, problems, hasStrays } = this.framing([]);
    return records.length > 0 && problems.length === 0 && !hasStrays;
  }

  records(containers: readonly string[] = []): readonly JsonRecord[] {
    // Formats whose wrappers are not in the file all share one framing.
    return this.framing(containers.filter((path) => this.holders().has(path.split('.', 1)[0]))).records;
  }

  /** The most records that any framing has found. */
  get mostRecords(): number {
    const isText = this.records().length === 0 && !/^\s*[[{]\s*$/.test(this.lines[0] ?? '');
    return Math.max(
      isText ? this.lines.length : 0,
      ...Array.from(this.framed.values(), ({ records }) => records.length),
    );
  }

  private readonly asText = once(() => {
    const [lines, problems]: string[][] = [[], []];
    new TextFramer({
      record: ({ text }) => lines.push(text),
      reject: (_at, cause) => problems.push(cause),
    }).push(this.bytes, 0, this.isWhole);
    return { lines, problems };
  });

  private framing(containers: readonly string[]): Framing {
    return ensure(this.framed, containers.join(), () => {
      const found: Framing = { records: [], problems: [], hasStrays: false, end: 0 };
      const sink = {
        record: (record: JsonRecord): unknown => found.records.push(record),
        stray: (): void => {
          found.hasStrays = true;
        },
        reject: (_at: unknown, cause: string): unknown => found.problems.push(cause),
      };
      found.end = new JsonFramer(sink, containers).push(this.bytes, 0, this.isWhole);
      return found;
    });
  }

  /** The keys that may lead from a wrapper to its records: those of outermost objects that hold a list or an object. */
  private readonly holders = once((): ReadonlySet<string> => {
    const { bytes } = this;
    const { records, problems, end } = this.framing([]);
    const keys = new Set<string>();
    for (const { value } of records)
      for (const key in value) if (typeof value[key] === 'object' && value[key] !== null) keys.add(key);
    const note = (from: number, to: number): boolean => {
      keys.add(decoder.decode(bytes.subarray(from, to)));
      return false;
    };
    const isSound =
      problems.length === 0 &&
      (end === bytes.length || (bytes[end] === OPEN_OBJECT && valueEnd(bytes, end, note) === UNFINISHED));
    // In damaged JSON, a key at any depth may be an outermost one.
    if (!isSound) for (const [, key] of decoder.decode(bytes).matchAll(HOLDER)) keys.add(key);
    return keys;
  });
}
