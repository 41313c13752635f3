import { decodeUtf8, type Input } from '../../../engine/ingest/bytes';
import { counted } from '../../../engine/model/text';
import { chainService } from '../../queries/services';
import { tell } from '../../state/alerts';
import { setReadOptions, useCase } from '../../state/case';

const MOST_KEY_BYTES = 1024 * 1024;

/** Replaces the keys of the case, and checks its signed messages again. */
export async function setKeys(keys: readonly string[]): Promise<void> {
  const { sources } = await chainService.summary('auto');
  const signed = sources.filter(({ format }) => format === 'acs');
  await setReadOptions(
    { keys },
    signed.map(({ id }) => id),
  );
}

export const addKeys = (keys: readonly string[]): Promise<void> =>
  setKeys([...new Set([...(useCase.getState().readOptions.keys ?? []), ...keys])]);

/** A key travels as text, so a file of raw bytes becomes hex. */
export async function keyText(file: Blob): Promise<string> {
  if (file.size > MOST_KEY_BYTES) throw new Error('the file is too large to be a key');
  const bytes = new Uint8Array(await file.arrayBuffer());
  return decodeUtf8(bytes) ?? bytes.toHex();
}

export async function takeKeyFiles(inputs: readonly Input[]): Promise<void> {
  await addKeys(await Promise.all(inputs.map(({ handle }) => keyText(handle as Blob))));
  tell(
    `${counted(inputs.length, 'key file')} will check signatures. Keys stay in memory and are no part of the case.`,
  );
}
