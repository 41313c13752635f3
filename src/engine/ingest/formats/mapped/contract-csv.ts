import { type ContractEvent, FIELD_NAMES } from '../../../model/contract';
import { type JsonObject, tryParseJson } from '../../../model/json';
import { STAGES } from '../../../model/words';
import type { Output, TextFormat, TextReader } from '../../format';
import { contract } from '../contract';
import { CsvReader, columnKey, findHeader, type HeaderTest, headerLine, type RowReader } from './csv';
import { COARSE_TIMES, DateReader } from './dates';
import { cellText, valueReader } from './values';

const FIELD_BY_KEY = new Map(FIELD_NAMES.map((field) => [columnKey(field), field]));

const MARKS = ['schemaversion', 'eventid', 'stage'];

/** Two marks are enough, so that a table that has lost a column is told which. */
const isHeader: HeaderTest = (names) => names.filter((name) => MARKS.includes(columnKey(name))).length >= 2;

const STAGE_CELL = new RegExp(String.raw`(?:^|[,;\t|]) *"?(?:${STAGES.join('|')})"? *(?:[,;\t|]|$)`, 'i');

function detect(lines: readonly string[]): number {
  const header = findHeader(lines, isHeader);
  if (!header) return 0;
  const keys = header.names.map(columnKey);
  const hasStages = lines.slice(header.index + 1).some((line) => STAGE_CELL.test(line));
  if (hasStages && keys.includes('stage') && keys.includes('eventid')) return 1;
  return keys.includes('schemaversion') &&
    keys.filter((key) => FIELD_BY_KEY.has(key)).length * 2 > keys.length
    ? 0.4
    : 0;
}

function rowReader(names: readonly string[], out: Output, dates: DateReader): RowReader {
  const columns = names.map((name): [string, (text: string) => unknown] => {
    const field = FIELD_BY_KEY.get(columnKey(name));
    if (field) return [field, valueReader(field, dates, true)];
    if (columnKey(name) === 'witnesses') return ['witnesses', (text) => tryParseJson(text) ?? text];
    return [name, (text) => text];
  });
  return (cells, at) => {
    const event: JsonObject = {};
    for (let index = 0; index < columns.length; index++) {
      const text = cellText(cells[index]);
      if (text !== undefined) event[columns[index][0]] = columns[index][1](text);
    }
    if (event.event_id && event.stage && !event.witnesses && !event.observations)
      out.checkedReceipt(at, event as ContractEvent);
    else out.receipt(at, event);
    return undefined;
  };
}

export const contractCsv: TextFormat = {
  id: 'contract-csv',
  title: 'Evidence Contract receipts in CSV',
  foundAt: 'Saved from a spreadsheet or a database, with the names of the fields as the header.',
  carries: STAGES,
  proves: contract.proves,
  cannotProve: contract.cannotProve,
  framing: 'text',
  detect,
  headerIn: (lines) => headerLine(lines, isHeader),
  open(out, { zone }, header): TextReader {
    const dates = new DateReader(zone);
    return Object.assign(new CsvReader(isHeader, (names) => rowReader(names, out, dates), header), {
      finish: () => dates.isCoarse && out.notice({ sentence: COARSE_TIMES }),
    });
  },
};
