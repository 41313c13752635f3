import { spawnSync } from 'node:child_process';
import { closeSync, existsSync, mkdirSync, openSync, renameSync, writeSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CLI } from '../support/cli';

/** Sizes are multiplied by this, for a quick run. */
export const SCALE = Number(process.env.BENCH_SCALE ?? 1);
const RUNS = Number(process.env.BENCH_RUNS ?? 3);
export const FOLDER = process.env.BENCH_DIR ?? join(tmpdir(), 'tracebind-bench');

/** Writes a generated input once, from an iterable of text, and returns its path. */
export function generated(name, pieces) {
  const path = join(FOLDER, name);
  if (existsSync(path)) return path;
  mkdirSync(FOLDER, { recursive: true });
  const file = openSync(`${path}.part`, 'w');
  let block = '';
  for (const piece of pieces) {
    block += piece;
    if (block.length < 1 << 20) continue;
    writeSync(file, block);
    block = '';
  }
  writeSync(file, block);
  closeSync(file);
  renameSync(`${path}.part`, path);
  return path;
}

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Milliseconds that one call takes. */
export async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The median of several runs of something that returns a measurement. */
export async function repeated(measure, runs = RUNS) {
  const values = [];
  for (let run = 0; run < runs; run++) values.push(await measure());
  return median(values);
}

/** Loaded ahead of the command line, this tells at its end how long the import took and how much memory it all took. */
const PROBE = `data:text/javascript,${encodeURIComponent(`
  import { writeSync } from 'node:fs';
  import { isMainThread } from 'node:worker_threads';
  if (isMainThread) process.on('exit', () => writeSync(3, JSON.stringify({
    reading: performance.getEntriesByName('import')[0]?.duration,
    peakBytes: process.resourceUsage().maxRSS * 1024,
  })));`)}`;

export function runCommand(args) {
  const start = performance.now();
  const { status, stderr, output } = spawnSync(process.execPath, ['--import', PROBE, CLI, ...args], {
    stdio: ['ignore', 'ignore', 'pipe', 'pipe'],
  });
  if (status === 2 || status === null || /^\s+at /m.test(stderr))
    throw new Error(`tracebind ${args.join(' ')}: ${stderr}`);
  return { whole: performance.now() - start, ...JSON.parse(output[3]) };
}

/** Milliseconds for the whole process of the built command line, and for the part of it that turns files into events. */
export function timeParts(args, runs = RUNS) {
  const all = Array.from({ length: runs }, () => runCommand(args));
  return { whole: median(all.map(({ whole }) => whole)), reading: median(all.map(({ reading }) => reading)) };
}

export const timeCommand = async (args, runs = RUNS) => timeParts(args, runs).whole;

const YARDSTICK = `
  const { openSync, readSync } = require('node:fs');
  const file = openSync(process.argv[1]), buffer = Buffer.alloc(32 << 20), start = performance.now();
  for (let at = 0, size; (size = readSync(file, buffer, 0, buffer.length, at)) > 0; ) {
    const bytes = buffer.subarray(0, size);
    let from = 0;
    for (let end; (end = bytes.indexOf(10, from)) >= 0; from = end + 1) {
      try { JSON.parse(bytes.toString('utf8', from, end)); } catch {}
    }
    at += from || size;
  }
  console.log(performance.now() - start);`;

/** P: the milliseconds that one thread needs to read a file and `JSON.parse` each line, keeping nothing. */
export function yardstick(path, runs = RUNS) {
  const run = () => Number(spawnSync(process.execPath, ['-e', YARDSTICK, path], { encoding: 'utf8' }).stdout);
  // The first run may read from the disk, which the runs that it is compared with do not.
  run();
  return repeated(run, runs);
}
