import type { Input } from '../../../engine/ingest/bytes';
import { quote } from '../../../engine/model/text';
import { service } from '../../../worker/client';
import type MapperService from '../../../worker/services/mapper';
import { tell } from '../../state/alerts';
import { setReadOptions } from '../../state/case';

export const mapperService = service<MapperService>('mapper');

/** Adds a mapping to the case, drops the one named `without`, and reads again each file that this concerns. */
export async function changeMappings(text: string | undefined, without?: string): Promise<void> {
  const { mappings, sourceIds } = await mapperService.plan(text, without);
  await setReadOptions({ mappings }, sourceIds);
}

/** Applies the mapping files among dropped files, and returns the others. An invalid mapping throws. */
export async function takeMappings(
  inputs: readonly Input[],
  mayBeOne: (input: Input) => boolean,
): Promise<Input[]> {
  const logs: Input[] = [];
  for (const input of inputs) {
    const text = mayBeOne(input) && input.handle instanceof Blob ? await input.handle.text() : '';
    if (/^\s*\{\s*"tracebind_mapping"/.test(text)) {
      await changeMappings(text);
      tell(`The mapping ${quote(input.name)} now reads the logs that it fits.`);
    } else logs.push(input);
  }
  return logs;
}
