import { FIELDS, type Field } from '../../../model/contract';
import { spelled, tryParseJson } from '../../../model/json';
import { InputError } from '../../../model/limits';
import { quote } from '../../../model/text';
import type { DateReader } from './dates';

/** What exports write for "no value". Read as an id, one of these would join unrelated events. */
const PLACEHOLDERS = new Set(['', '-', 'NULL', 'null', '\\N', 'NA', 'N/A', 'n/a', '#N/A', 'NaN', 'nan']);
const SCIENTIFIC = /^-?\d(?:[.,]\d+)?(?:E\+?\d{2,3}|e\+\d\d|E-\d{2,3})$/;
const SHEET_ERROR = /^#(?:NAME\?|VALUE!|REF!|NUM!|DIV\/0!|ERROR!|##+)$/;
const FREE_TEXT: readonly Field[] = ['text', 'output', 'arguments', 'reason_code'];
/** These compare exactly: a space at the end may be the substitution. */
const EXACT: readonly Field[] = ['principal', 'operation', 'target', 'memory_owner', ...FREE_TEXT];
const SPACED_LISTS: readonly Field[] = ['capabilities', 'spans', 'withheld'];
const FLAGS = new Map([
  ...['true', 'yes', 'y', '1', 'wahr', 'vrai'].map((word) => [word, true] as const),
  ...['false', 'no', 'n', '0', 'falsch', 'faux'].map((word) => [word, false] as const),
]);

/** A CSV cell's text, or nothing if it is empty. `="007"` is how a writer keeps a spreadsheet from making it 7. */
export function cellText(cell: string | undefined): string | undefined {
  if (!cell) return undefined;
  if ((cell.length < 5 || cell[0] === ' ') && PLACEHOLDERS.has(cell.trim())) return undefined;
  return cell.startsWith('="') && cell.endsWith('"') ? cell.slice(2, -1) : cell;
}

/** Two different ids can round to the same number, and one id to something that it never was. */
export function refuseMangled(text: string): void {
  if (text.length > 22) return;
  if (SCIENTIFIC.test(text) && /[.,+-]/.test(text)) {
    throw new InputError(
      `${quote(text)} is in scientific notation: a spreadsheet has rounded it; export again with the column as text`,
    );
  }
  if (text[0] === '#' && SHEET_ERROR.test(text))
    throw new InputError(`${quote(text)} is a spreadsheet's error and not the value`);
}

function readList(field: Field, value: unknown): string[] {
  if (Array.isArray(value)) return value.map(spelled);
  const text = spelled(value).trim();
  if (text.startsWith('[')) {
    const list = tryParseJson(text) ?? tryParseJson(text.replaceAll("'", '"'));
    if (Array.isArray(list)) return list.map(spelled);
    throw new InputError(`${quote(text)} starts like a JSON list but is not one`);
  }
  const separator = ['\n', ';', '|', ','].find((mark) => text.includes(mark));
  const items = text.split(separator ?? (SPACED_LISTS.includes(field) ? ' ' : '\n'));
  return items.map((item) => item.trim()).filter(Boolean);
}

const WHOLE_NUMBER = /^(\d{1,15})(?:[.,]0{1,2})?$/;

function refuse(value: unknown, wanted: string): never {
  throw new InputError(`${quote(spelled(value))} is not ${wanted}`);
}

function converter(field: Field, dates: DateReader, isCsv: boolean): (value: unknown) => unknown {
  const { kind, words = [] } = FIELDS[field];
  switch (kind) {
    case 'time':
      return (value) => dates.read(spelled(value));
    case 'list':
      return (value) => readList(field, value);
    case 'count':
      return (value) => {
        const count = Number(spelled(value).normalize('NFKC').replace(WHOLE_NUMBER, '$1'));
        const isGrouped = /[.,]\d{3}$/.test(spelled(value));
        return Number.isSafeInteger(count) && count >= 0 && !isGrouped
          ? count
          : refuse(value, 'a whole number');
      };
    case 'flag':
      return (value) => FLAGS.get(spelled(value).trim().toLowerCase()) ?? refuse(value, 'true or false');
    case 'json':
      return (value) => tryParseJson(spelled(value)) ?? refuse(value, 'JSON');
    case 'word':
      return (value) => {
        if (words.includes(value as string)) return value;
        const word = spelled(value).trim().toLowerCase().replace(WHOLE_NUMBER, '$1').replace(/[ -]/g, '_');
        return words.includes(word) ? word : refuse(value, `one of ${words.join(', ')}`);
      };
    case 'text': {
      if (!isCsv || FREE_TEXT.includes(field)) return spelled;
      const isExact = EXACT.includes(field);
      return (value) => {
        const text = spelled(value);
        refuseMangled(text);
        return isExact ? text : text.trim();
      };
    }
  }
}

/** Brings a value to the kind that a contract field has. Its `InputError` names the field. */
export function valueReader(field: Field, dates: DateReader, isCsv: boolean): (value: unknown) => unknown {
  const convert = converter(field, dates, isCsv);
  return (value) => {
    try {
      return convert(value);
    } catch (error) {
      throw error instanceof InputError ? new InputError(`${field}: ${error.message}`) : error;
    }
  };
}
