const MIB = 1024 * 1024;
const GIB = 1024 * MIB;

/** Input past one of these is refused, with a message that names it. */
export const LIMITS = {
  fileBytes: 16 * GIB,
  /** What one gzip, Parquet or zip file holds, with every archive inside it. */
  decompressedBytes: 4 * GIB,
  zipMembers: 20_000,
  zipLayers: 3,
  /** A Parquet row group is decoded whole, and a few bytes can stand for any number of rows. */
  parquetGroupRows: 5_000_000,
  recordBytes: 128 * MIB,
  nesting: 512,
  /** All distinct values of a case together. */
  distinctTextBytes: 2 * GIB - 64 * MIB,
  /** How much of a prompt, an argument list or a result an imported event keeps. The source holds the rest. */
  excerptChars: 16384,
  /** Rejections listed for each source. All of them are counted. */
  listedProblems: 1000,
} as const;

/** Input that cannot be used. Its message is for the analyst. */
export class InputError extends Error {}

export function formatBytes(bytes: number): string {
  const power = Math.min(3, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${['B', 'KiB', 'MiB', 'GiB'][power]}`;
}
