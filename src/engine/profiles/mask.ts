import { COLUMNS, FIELD_NAMES, FIELDS, type Field } from '../model/contract';
import type { Rows } from '../model/rows';
import type { EventTable } from '../model/table';
import { PROFILES, type Profile } from '../model/words';

export function sees(profile: Profile, field: Field): boolean {
  return PROFILES.indexOf(FIELDS[field].profile) <= PROFILES.indexOf(profile);
}

export function visibleFields(profile: Profile): Field[] {
  return FIELD_NAMES.filter((field) => sees(profile, field));
}

/** The table with only the columns that a profile sees, so that a weaker profile cannot cheat. */
export function mask(table: EventTable, profile: Profile): EventTable {
  if (profile === 'auto') return table;
  const columns: Rows['columns'] = {};
  for (const column of COLUMNS) {
    if (column !== 'extra' && sees(profile, column)) columns[column] = table.rows.columns[column];
  }
  return table.with({ columns });
}
