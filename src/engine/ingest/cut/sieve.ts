import { ensure } from '../../model/arrays';
import { hashBytes, SLACK } from '../../model/dictionary';
import { elapsed, type Instant } from '../../model/time';
import type { Batch } from '../batch';
import type { Parsers } from '../host';
import type { Job, JobResult } from '../job';
import { keepRows } from './keep-rows';
import { BatchKeys, type KeyVisitor, WantedKeys } from './keys';

/** The events that an incident starts from: those that pass every test given. Both ends of the time count. */
export interface Cut {
  readonly since?: Instant;
  readonly until?: Instant;
  readonly traces?: readonly string[];
}

/** What is remembered of a slice between passes. */
interface Visit {
  readonly kept: JobResult;
  /** The hashes of the keys that its other events answer to. */
  readonly waiting: Int32Array;
  readonly version: number;
}

const encoder = new TextEncoder();

function hashText(text: string): number {
  const bytes = encoder.encode(text + ' '.repeat(SLACK));
  return hashBytes(new DataView(bytes.buffer), 0, bytes.length - SLACK, 0);
}

function seedTest({ since, until, traces }: Cut, batch: Batch, keys: BatchKeys): (row: number) => boolean {
  const { trace_id: trace } = batch.columns;
  const hashes = new Set(traces?.map(hashText));
  const isTraced = (code = 0): boolean =>
    !traces || (code !== 0 && hashes.has(batch.strings.hashes[code]) && traces.includes(keys.text(code)));
  // An event with no time cannot be shown to lie outside, so both tests are written to pass on NaN.
  return (row) => {
    const time = { ms: batch.ms[row], ns: batch.ns[row] };
    return (
      !(since && elapsed(since, time) < 0) && !(until && elapsed(until, time) > 0) && isTraced(trace?.[row])
    );
  };
}

/** Keeps the events of a slice that are seeds or answer to a wanted key, and all that those lead to within it. */
function visit(result: JobResult, cut: Cut, wanted: WantedKeys): Visit {
  const { batch } = result;
  const { hashes } = batch.strings;
  const keys = new BatchKeys(batch);
  const isSeed = seedTest(cut, batch, keys);
  const textHashes = new Map<string, number>();
  const hashOf = (code: number, text?: string): number =>
    text === undefined ? hashes[code] : ensure(textHashes, text, hashText);

  const isKept = new Uint8Array(batch.size);
  const kept: number[] = [];
  let row = 0;
  const keep = (row: number): void => {
    if (!isKept[row]) kept.push(row);
    isKept[row] = 1;
  };
  const keepIfWanted: KeyVisitor = (group, code, text) => {
    if (!isKept[row] && wanted.mayHave(hashOf(code, text)) && wanted.has(group, text ?? keys.text(code)))
      keep(row);
  };
  for (row = 0; row < batch.size; row++) {
    if (isSeed(row)) keep(row);
    else keys.answers(row, keepIfWanted);
  }

  if (kept.length > 0) {
    const answering = new Map<string, number[]>();
    const note: KeyVisitor = (group, code, text) =>
      void ensure(answering, `${group} ${text ?? keys.text(code)}`, () => []).push(row);
    for (row = 0; row < batch.size; row++) if (!isKept[row]) keys.answers(row, note);
    const spread: KeyVisitor = (group, code, text = keys.text(code)) => {
      if (wanted.add(group, text)) answering.get(`${group} ${text}`)?.forEach(keep);
    };
    for (const next of kept) keys.offers(next, spread);
  }

  const waiting: number[] = [];
  const isListed = new Uint8Array(hashes.length);
  const list: KeyVisitor = (_group, code, text) => {
    if (text !== undefined) hashOf(code, text);
    else if (!isListed[code]) waiting.push(hashes[code]);
    isListed[code] = 1;
  };
  for (row = 0; row < batch.size; row++) {
    if (isKept[row]) continue;
    keys.answers(row, list);
    keys.accompanies(row, list);
    keys.accompanies(row, keepIfWanted);
  }
  kept.sort((a, b) => a - b);
  return {
    kept: keepRows(result, kept),
    waiting: Int32Array.from([...waiting, ...textHashes.values()]),
    version: wanted.version,
  };
}

/**
 * Runs the jobs, and keeps of their events only the cut's and all that any key joins to those. So chains stay whole,
 * and so does what their verdicts rest on: rival candidates, other uses of an approval, a sub-agent's parent.
 *
 * Every slice is read once. It is read again only if a key found later may be in it.
 */
export async function sift(cut: Cut, jobs: readonly Job[], parsers: Parsers): Promise<JobResult[]> {
  const wanted = new WantedKeys();
  const visits: Visit[] = [];
  const isDue = (index: number): boolean =>
    !visits[index] || wanted.anyAddedSince(visits[index].version, visits[index].waiting);
  // Passes run forwards and backwards in turn, since causes lie before their effects.
  const order = [...jobs.keys()];
  for (let version = -1; version !== wanted.version; order.reverse()) {
    version = wanted.version;
    const queue = order.values();
    const work = async (): Promise<void> => {
      for (const index of queue) {
        if (isDue(index)) visits[index] = visit(await parsers.run(jobs[index], () => {}), cut, wanted);
      }
    };
    await Promise.all(Array.from({ length: parsers.capacity }, work));
  }
  return visits.map(({ kept }) => kept);
}
