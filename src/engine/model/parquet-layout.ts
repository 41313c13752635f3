/** The column that holds an event's unknown fields as one JSON object, so that every file has the same columns. */
export const UNKNOWN_FIELDS = 'unknown_fields';

/** The columns that hold JSON as text, which every engine can read. */
export const JSON_COLUMNS: ReadonlySet<string> = new Set(['observations', 'witnesses', UNKNOWN_FIELDS]);
