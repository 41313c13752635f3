import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { expect } from 'vitest';
import { InputError } from '../../src/engine/model/limits';
import { Random } from '../../src/lab/random';

const SEED = Number(process.env.FUZZ_SEED ?? 1);
/** Multiplies the number of rounds. */
const SCALE = Number(process.env.FUZZ_SCALE ?? 1);
export const TIMEOUT = { timeout: 120_000 * Math.max(1, SCALE) };

/** A test's own timeout cannot interrupt a loop that never yields, so another thread ends the test's process. */
const WATCHDOG = `
  let timer;
  require('node:worker_threads').parentPort.on('message', () => {
    clearTimeout(timer);
    timer = setTimeout(() => process.kill(process.pid, 'SIGKILL'), 60000);
  });`;

/** If the process dies, this holds the input that made it hang or crash. */
const LAST_INPUT = join(tmpdir(), `tracebind-fuzz-${process.pid}`);

/** Tries generated inputs, and fails with one saved input for each distinct error. */
export async function fuzz(rounds, generate, attempt) {
  const random = new Random(SEED);
  const watchdog = new Worker(WATCHDOG, { eval: true });
  const failures = new Map();
  try {
    for (let round = 0; round < rounds * SCALE; round++) {
      const input = generate(random);
      writeFileSync(LAST_INPUT, input);
      watchdog.postMessage(round);
      try {
        await attempt(input, random);
      } catch (error) {
        const place = /src\/(?!testing)\S+:\d+/.exec(error.stack)?.[0] ?? '';
        const cause = `${place} ${error.message.slice(0, 200)} ${error.actual?.[0]?.cause ?? ''}`;
        const kind = cause.replace(/\d+/g, '');
        if (failures.has(kind)) continue;
        const saved = join(mkdtempSync(`${LAST_INPUT}-`), 'input');
        writeFileSync(saved, input);
        failures.set(kind, `${cause}: ${saved}`);
      }
    }
  } finally {
    rmSync(LAST_INPUT, { force: true });
    await watchdog.terminate();
  }
  expect([...failures.values()]).toEqual([]);
  expect({}.polluted).toBeUndefined();
}

/** The result, or nothing if the input was refused with a message for the analyst. */
export async function unlessRefused(work) {
  try {
    return await work();
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}
