import { SQLDialect } from '@codemirror/lang-sql';

const words = (text: string): string => text.split(/\s+/).join(' ');

/** What a DuckDB query is written with. A full dialect would offer statements that the console refuses. */
export const DUCKDB = SQLDialect.define({
  keywords:
    words(`select from where group by having order limit offset as on using join left right full inner outer
    cross semi anti asof lateral with recursive union intersect except all distinct and or not in is like ilike
    between exists case when then else end cast try_cast asc desc nulls first last filter over partition window rows
    range preceding following unbounded qualify exclude columns interval values describe summarize show tables`),
  types: 'varchar integer bigint double boolean date',
  builtin:
    words(`count sum min max avg median list string_agg arg_min arg_max any_value lag lead row_number coalesce
    unnest len list_contains length strlen lower upper contains starts_with split_part regexp_matches regexp_extract
    levenshtein date_trunc date_diff time_bucket epoch_ms strftime`),
  doubleDollarQuotedStrings: true,
});
