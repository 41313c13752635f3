import { formatBytes, InputError, LIMITS } from '../../model/limits';
import { type Bytes, CHUNK_BYTES } from '../bytes';

export const NEWLINE = 10;
export const WINDOW_BYTES = 2 * CHUNK_BYTES;

/** Cuts bytes into records. */
export interface Framer {
  /** The number of the line that it has reached. */
  readonly line: number;
  /** Frames the whole records in a window, and returns how many bytes it is done with. */
  push(bytes: Uint8Array, offset: number, last: boolean): number;
}

/** Runs a framer over a range of a file. A record cut by the end of one window starts the next. */
export async function frameRange(
  framer: Framer,
  file: Bytes,
  start: number,
  end: number,
  onProgress?: (bytes: number) => void,
  spare?: ArrayBuffer,
): Promise<void> {
  let size = WINDOW_BYTES;
  for (let offset = start; ;) {
    const stop = Math.min(end, offset + size);
    const window = await file.read(offset, stop, spare);
    if (window.length < stop - offset)
      throw new InputError('the file became shorter while it was being read');
    const done = framer.push(window, offset, stop === end);
    if (stop === end) return;
    if (done === 0 && size >= LIMITS.recordBytes) {
      throw new InputError(`a record is longer than the limit of ${formatBytes(LIMITS.recordBytes)}`);
    }
    if (done === 0) size *= 2;
    offset += done;
    onProgress?.(offset - start);
  }
}

const RUNTIME_PREFIX = /^\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-][\d:]+) std(?:out|err) [FP] /;

/** Drops what a container runtime writes before each line of a node's log. */
export function withoutRuntimePrefix(line: string): string {
  return line.charCodeAt(10) === 84 ? line.replace(RUNTIME_PREFIX, '') : line;
}
