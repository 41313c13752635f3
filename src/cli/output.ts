import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';

const BLOCK_CHARS = 256 * 1024;

function* blocks(pieces: Iterable<string>): Generator<string> {
  let block = '';
  for (const piece of pieces) {
    block += piece;
    if (block.length < BLOCK_CHARS) continue;
    yield block;
    block = '';
  }
  yield block;
}

/** Writes text as it is made, to a file or to standard output. A reader that stops early is no error. */
export async function write(pieces: Iterable<string>, path?: string): Promise<void> {
  try {
    if (path) await pipeline(blocks(pieces), createWriteStream(path));
    else await pipeline(blocks(pieces), process.stdout, { end: false });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EPIPE') throw error;
  }
}
