import type { Source } from '../../engine/model/source';
import { SqlTable } from '../table';
import { numberOf, textOf } from './rows';

export function sourcesTable(sources: readonly Source[]): SqlTable<readonly Source[]> {
  return new SqlTable<readonly Source[]>(
    'sources',
    'One row for each file.',
    {
      file: [textOf(({ name }) => name), 'Its name.'],
      format: [textOf(({ format }) => format), 'The format that it was read as.'],
      bytes: [numberOf(({ size }) => size), 'Its size as it was given.'],
      records: [numberOf(({ records }) => records), 'used + ignored + rejected.'],
      used: [numberOf(({ used }) => used), 'Records that went into events.'],
      ignored: [
        numberOf(({ records, used, rejected }) => records - used - rejected),
        'Records of no concern.',
      ],
      rejected: [numberOf(({ rejected }) => rejected), 'Records that could not be read.'],
      events: [numberOf(({ events }) => events), 'Events read from it, repeats and witnesses included.'],
      sha256: [textOf(({ sha256 }) => sha256), 'Of the file as it was given.'],
      error: [textOf(({ error }) => error), 'Why the file could not be read, or not to its end.'],
    },
    () => (sources.length > 0 ? [sources] : []),
  );
}
