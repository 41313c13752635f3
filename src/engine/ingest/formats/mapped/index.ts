import { once } from '../../../model/arrays';
import { InputError } from '../../../model/limits';
import { quote } from '../../../model/text';
import type { Format, ReadOptions } from '../../format';
import { contractCsv } from './contract-csv';
import { mappingFormat } from './format';
import { withModelRequests } from './litellm';
import { parseMapping } from './schema';
import { SHIPPED_MAPPINGS } from './shipped';

const shippedFormats = once(() =>
  SHIPPED_MAPPINGS.map((mapping) => mappingFormat(mapping, true)).map((format) =>
    format.id === 'litellm' && format.framing === 'json' ? withModelRequests(format) : format,
  ),
);

/** Of two mappings that fit a file, the one that requires more of it reads it, and then the earlier. */
function ownFormats(texts: readonly string[]): Format[] {
  const mappings = [...new Set(texts)].map(parseMapping);
  const twice = mappings.find(
    ({ name }, index) => mappings.findIndex((other) => other.name === name) < index,
  );
  if (twice) throw new InputError(`two mappings are named ${quote(twice.name)}; give each a name of its own`);
  return mappings
    .sort((a, b) => b.requires.length - a.requires.length)
    .map((mapping) => mappingFormat(mapping));
}

/** Contract events in CSV, the analyst's mappings and the shipped ones. Throws if a mapping is not valid. */
export function mappedFormats({ mappings = [] }: ReadOptions): readonly Format[] {
  return [contractCsv, ...ownFormats(mappings), ...shippedFormats()];
}
