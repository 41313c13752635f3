import { once } from '../../model/arrays';
import { tryParseJson } from '../../model/json';
import type { EventTable } from '../../model/table';
import { WORD } from '../../model/words';
import type { Scene } from '../scene';

/** How far two clocks may differ. It also covers a log that counts whole seconds. */
const SKEW_MS = 5000;
/** How long a call with no recorded end is taken to last. */
const ASSUMED_MS = 60000;
/** More candidates than this are not told apart, which keeps the work for one effect bounded. */
export const MOST_WEIGHED = 64;
/** A shorter id may be a counter that unrelated systems share, so it needs the times to fit as well. */
export const UNIQUE_BYTES = 16;

/** Arguments that say what the agent meant, or where a command runs. They may name things that the call never touches. */
const ASIDE = /^(?:description|justification|explanation|prefix_rule|workdir|working_directory|cwd)$/;
/** The name of a tool such as `exec_command` says nothing of what the command does. */
const RUNS_COMMANDS = /(?:bash|shell|terminal|command|cmd)$|^exec$/i;
const SQL_CLIENT = /\b(?:psql|mysql|sqlite3)\b/;

/** Commands and tools that show a log's records, and so the ids of other people's requests. */
const READS_LOGS = new RegExp(
  [
    String.raw`\b(?:lookup|filter|get|search|query|read|list|tail|fetch|describe)[ _-]?(?:\w+[_-])?(?:logs?|audit|events|trail)(?![a-z])`,
    String.raw`\b(?:logs|audit|cloudtrail)[ _-](?:tail|search|query|read|lookup)|\b(?:kubectl|docker|stern)\b[^|;&\n]{0,200}\slogs\b|\bjournalctl\b`,
    String.raw`\b(?:z?cat|tail|head|z?grep|rg|jq|less|awk|sed)\s[^|;&>\n]{0,200}(?:audit|cloudtrail|\blogs?\b)`,
  ].join('|'),
  'i',
);
const SHOWS_RECORDS = /\b(?:auditID|eventID|CloudTrailEvent|eventSource)\\*["':]|\] \\?"[A-Z]+ \S+ HTTP\//;

function leaves(value: unknown, into: string[], key = ''): string[] {
  if (typeof value !== 'object' || value === null) into.push(key ? `${key} ${value}` : String(value));
  else if (Array.isArray(value)) into.push(value.flatMap((item) => leaves(item, [])).join(' '));
  else for (const [name, item] of Object.entries(value)) if (!ASIDE.test(name)) leaves(item, into, name);
  return into;
}

/** The calls of a case, as the ranks of evidence ask about them. */
export class Calls {
  readonly table: EventTable;
  readonly rows: Int32Array;
  private readonly readers = new Map<number, boolean>();

  /** By row: when a call began and ended, by the widest account of its witnesses. NaN if it has no time. */
  readonly times = once(() => {
    const { table } = this;
    const start = new Float64Array(table.size);
    const end = new Float64Array(table.size);
    for (const tool of this.rows) {
      let [first, last] = [table.ms[tool], Number.NaN];
      for (const row of this.records(tool)) {
        const ended = table.instant('ended_at', row)?.ms ?? Number.NaN;
        if (table.ms[row] < first) first = table.ms[row];
        if (ended > last || Number.isNaN(last)) last = ended;
      }
      start[tool] = first;
      end[tool] = Number.isNaN(last) ? first + ASSUMED_MS : last;
    }
    return { start, end };
  });

  constructor(private readonly scene: Scene) {
    this.table = scene.table;
    this.rows = scene.tools;
  }

  records(tool: number): readonly number[] {
    return this.scene.folding.witnesses(tool);
  }

  opens(tool: number): number {
    return this.times().start[tool] - SKEW_MS;
  }

  closes(tool: number): number {
    return this.times().end[tool] + SKEW_MS;
  }

  /** Both have times, and they fit. */
  isDuring(tool: number, effect: number): boolean {
    const time = this.table.ms[effect];
    return time >= this.opens(tool) && time <= this.closes(tool);
  }

  /** Both have times, and the effect came first. */
  isBefore(tool: number, effect: number): boolean {
    return this.table.ms[effect] < this.opens(tool);
  }

  isAfter(tool: number, effect: number): boolean {
    return this.table.ms[effect] > this.closes(tool);
  }

  /** By the clocks as they stand, with no allowance but for a log that counts whole seconds. */
  beganAfter(tool: number, effect: number): boolean {
    const time = this.table.ms[effect];
    return this.times().start[tool] > (time % 1000 === 0 ? time + 999 : time);
  }

  wasRunning(tool: number, effect: number): boolean {
    return this.table.ms[effect] <= this.times().end[tool] && !this.beganAfter(tool, effect);
  }

  /** The times do not rule it out. A call that only reads cannot have made a write, whatever ids it shows. */
  canCause(tool: number, effect: number): boolean {
    const access = this.table.column('access');
    if (this.isBefore(tool, effect) || this.isAfter(tool, effect)) return false;
    return access[tool] !== WORD.read || access[effect] === WORD.read;
  }

  isBlocked(tool: number): boolean {
    const status = this.table.column('status')[tool];
    return status === WORD.denied || status === WORD.not_started;
  }

  isShell(tool: number): boolean {
    const { table } = this;
    return (
      table.column('target_kind')[tool] === WORD.command &&
      RUNS_COMMANDS.test(table.text('operation', tool) ?? '')
    );
  }

  /** It only reads or writes local files, whatever requests and ids stand in their text. */
  isOnFiles(tool: number): boolean {
    const { table } = this;
    // A command that runs an unknown program, or reaches the network, has a privilege. A database client may have none.
    if (table.column('access')[tool] && !table.column('privilege')[tool] && this.isShell(tool))
      return !SQL_CLIENT.test(table.text('target', tool) ?? '');
    // An MCP tool's `path` may as well be that of a URL.
    return table.column('target_kind')[tool] === WORD.file && !table.column('server')[tool];
  }

  /** What a call asked for, as plain text in which a semicolon ends each argument. */
  request(tool: number): string {
    const { table } = this;
    const args = this.records(tool)
      .map((row) => table.text('arguments', row))
      .find(Boolean);
    const value = args === undefined ? undefined : tryParseJson(args);
    const lines = value === undefined ? [table.text('target', tool), args] : leaves(value, []);
    const operation = this.isShell(tool) ? undefined : table.text('operation', tool);
    return [table.text('server', tool), operation, ...lines].filter(Boolean).join(';\n');
  }

  /** Whether the ids that a call shows may come from a log or a file that it read, and not from its own request. */
  isReader(tool: number): boolean {
    let isReader = this.readers.get(tool);
    if (isReader === undefined) {
      isReader =
        this.isOnFiles(tool) ||
        READS_LOGS.test(this.request(tool)) ||
        this.records(tool).some((row) => SHOWS_RECORDS.test(this.table.text('output', row) ?? ''));
      this.readers.set(tool, isReader);
    }
    return isReader;
  }
}
