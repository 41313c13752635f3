import { numberData, textData } from '../arrow';
import { plain, type SqlColumn } from '../columns';

/** Columns for the small tables, whose chunks are arrays of objects. */

export const textOf = <R>(text: (row: R) => string | undefined): SqlColumn<readonly R[]> =>
  plain('VARCHAR', (rows) => textData(rows.map(text)));

export const numberOf = <R>(value: (row: R) => number | undefined): SqlColumn<readonly R[]> =>
  plain('BIGINT', (rows) => numberData(Float64Array.from(rows, (row) => value(row) ?? Number.NaN)));
