import type { IHasher } from 'hash-wasm';

const idle: IHasher[] = [];

/** Lends a CRC-32 at its start. Making one costs more than unpacking a small file does. */
export async function withCrc32<T>(work: (sum: IHasher) => Promise<T>): Promise<T> {
  const sum = idle.pop() ?? (await (await import('hash-wasm')).createCRC32());
  try {
    return await work(sum.init());
  } finally {
    idle.push(sum);
  }
}
