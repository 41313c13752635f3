import { appendFileSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { constants, tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Command, InvalidArgumentError } from 'commander';
import type { Cut } from '../engine/ingest/cut/sieve';
import type { Spool, SpoolingHost } from '../engine/ingest/unpack';
import { once } from '../engine/model/arrays';
import { InputError, LIMITS } from '../engine/model/limits';
import { elapsed, type Instant, parseTime, timeProblem } from '../engine/model/time';
import { nodeHost } from './node-host';

export interface CutOptions {
  readonly since?: Instant;
  readonly until?: Instant;
  readonly trace?: readonly string[];
}

/** A bare date is that whole day in UTC, so it stands for its first or its last instant. */
function timeParser(timeOfDay: string): (value: string) => Instant {
  return (value) => {
    const time = parseTime(/^\d{4}-\d\d-\d\d$/.test(value) ? `${value}T${timeOfDay}Z` : value);
    if (!time) throw new InvalidArgumentError(`${timeProblem(value)}.`);
    return time;
  };
}

export function cutsEvidence(command: Command): Command {
  return command
    .option(
      '--since <time>',
      'keep chains with an event at or after this time or UTC date',
      timeParser('00:00:00'),
    )
    .option(
      '--until <time>',
      'keep chains with an event at or before this time or UTC date',
      timeParser('23:59:59.999999999'),
    )
    .option(
      '--trace <id>',
      'keep chains with an event in this trace (repeatable)',
      (id, ids: string[] = []) => [...ids, id],
    );
}

export function cutOf({ since, until, trace: traces }: CutOptions): Cut | undefined {
  if (since && until && elapsed(since, until) < 0) throw new Error('--until is earlier than --since');
  return since || until || traces ? { since, until, traces } : undefined;
}

/** Holds copies of evidence, so it is the user's alone and goes when the process does. */
const spoolFolder = once(() => {
  const folder = mkdtempSync(join(tmpdir(), 'tracebind-'));
  process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const)
    process.once(signal, () => process.exit(128 + constants.signals[signal]));
  return folder;
});
let spooled = 0;

/** Unpacks gzip and Parquet to temporary files, so that an archive need not fit in memory. */
export const archiveHost: SpoolingHost = {
  ...nodeHost,
  spool(): Spool {
    const path = join(spoolFolder(), String(spooled++));
    let size = 0;
    writeFileSync(path, '');
    return {
      limit: LIMITS.fileBytes,
      append(bytes): void {
        try {
          appendFileSync(path, bytes);
        } catch (error) {
          throw new InputError(
            `it cannot be unpacked; set TMPDIR to a folder with room (${(error as Error).message})`,
          );
        }
        size += bytes.length;
      },
      close: () => ({ path, size }),
    };
  },
};
