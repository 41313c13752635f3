import { byName } from '../../../model/arrays';
import { asText } from '../../../model/json';
import { STAGES } from '../../../model/words';
import type { JsonFormat, JsonRecord } from '../../format';

const MARKS = ['event_id', 'schema_version', 'component', 'trace_id', 'span_id', 'action_id'];

const plain = byName((key) => key.trim().toLowerCase());

function looksLikeReceipt({ value }: JsonRecord): boolean {
  if (!Object.keys(value).some((key) => plain(key) === 'stage')) return false;
  const fields = new Map(Object.entries(value).map(([key, field]) => [plain(key), field]));
  const stage = asText(fields.get('stage'))?.trim().toLowerCase();
  if (STAGES.some((name) => name === stage)) return MARKS.some((name) => fields.has(name));
  return fields.has('stage') && fields.has('event_id') && fields.has('schema_version');
}

export const contract: JsonFormat = {
  id: 'contract',
  title: 'Evidence Contract receipts',
  foundAt: 'Written by a host, gate, server and sink that emit receipts, and by `tracebind convert`.',
  carries: STAGES,
  proves: 'That what was approved is what ran and what happened, as far as the fields of its profile go.',
  cannotProve: 'That the receipts are authentic: whoever can write the file can forge them.',
  framing: 'json',
  stateless: true,
  detect: (records) => (records.some(looksLikeReceipt) ? 1 : 0),
  open: (out) => ({
    read(record): undefined {
      out.receipt(record, record.value);
      return undefined;
    },
  }),
};
