/** A file as it travels to a worker: the page has blobs, and the command line has paths. */
export type Handle = Blob | { readonly path: string; readonly size: number };

export interface Input {
  readonly name: string;
  readonly handle: Handle;
}

/** Random access to a file's bytes. A read past the end is cut short. */
export interface Bytes {
  readonly size: number;
  /** It may put the bytes into `spare`, since fresh memory costs more than the copy does. */
  read(start: number, end: number, spare?: ArrayBuffer): Promise<Uint8Array>;
}

export const CHUNK_BYTES = 4 * 1024 * 1024;

export function blobBytes(blob: Blob): Bytes {
  return {
    size: blob.size,
    read: async (start, end) => new Uint8Array(await blob.slice(start, end).arrayBuffer()),
  };
}

export async function* chunks(bytes: Bytes, size = CHUNK_BYTES): AsyncGenerator<Uint8Array> {
  for (let start = 0; start < bytes.size; start += size) yield await bytes.read(start, start + size);
}

export const NOT_UTF8 = 'the text is not UTF-8; save it as UTF-8 and open it again';

const strict = new TextDecoder('utf-8', { fatal: true });

/** The text, or undefined if the bytes are not UTF-8. A leading byte-order mark is dropped. */
export function decodeUtf8(bytes: Uint8Array): string | undefined {
  try {
    return strict.decode(bytes);
  } catch {
    return undefined;
  }
}
