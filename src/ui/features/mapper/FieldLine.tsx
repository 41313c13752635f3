import type { ReactNode } from 'react';
import { folded } from '../../../engine/ingest/formats/mapped/paths';
import { valuesOf } from '../../../engine/ingest/formats/mapped/sample';
import { rulesOf, type ValueRule, type ValueSource } from '../../../engine/ingest/formats/mapped/schema';
import { FIELDS, type Field } from '../../../engine/model/contract';
import { clip, visible } from '../../../engine/model/text';
import { AsWritten, type Editing, Labelled, Options } from './controls';

/** Choices in the list of columns that no column can be called. */
const FIXED = '\nvalue';
const TEMPLATE = '\ntemplate';
const NO_VALUE = '\nnull';
const MOST_VALUES = 16;

/** What each value in the sample means, in the contract's words. */
function ValueTable({
  rule,
  words,
  sample,
  onChange,
}: { rule: ValueRule; words: readonly string[] } & Editing<ValueRule>): ReactNode {
  const entries = Object.entries(rule.values ?? {});
  const all = [...entries.map(([value]) => value), ...valuesOf(sample, rule.path ?? '')];
  const seen = [...new Map(all.map((value) => [folded(value), value]))];
  return (
    <div className="mapper-values">
      {seen.slice(0, MOST_VALUES).map(([key, value]) => {
        const entry = entries.find(([from]) => folded(from) === key);
        const word = entry ? (entry[1] ?? NO_VALUE) : words.includes(key) ? key : '';
        const set = (to: string): void => {
          const rest = entries.filter((other) => other !== entry);
          const next = to === '' ? rest : [...rest, [value, to === NO_VALUE ? null : to]];
          onChange({ ...rule, values: Object.fromEntries(next) });
        };
        return (
          <Labelled key={key} label={`“${visible(clip(value, 24))}” means`}>
            {(id) => (
              <select
                id={id}
                className="grow"
                value={String(word)}
                onChange={({ target }) => set(target.value)}
              >
                <option value="">
                  {rule.otherwise === undefined ? 'Reject the row' : 'As any other value'}
                </option>
                <Options values={words} />
                <option value={NO_VALUE}>Not recorded</option>
              </select>
            )}
          </Labelled>
        );
      })}
    </div>
  );
}

export function FieldLine({
  field,
  source,
  sample,
  onChange,
}: { field: Field; source?: ValueSource } & Editing<ValueSource | undefined>): ReactNode {
  const { about, words } = FIELDS[field];
  const rules = source ? rulesOf(source) : [];
  const rule = rules[0] ?? {};
  const { path, value, template } = rule;
  const choose = (choice: string): void => {
    if (choice === FIXED) onChange({ value: words?.[0] ?? '' });
    else if (choice === TEMPLATE) onChange({ template: `{${path ?? sample.columns[0]}}` });
    else onChange(choice || undefined);
  };
  if (rules.length > 1 || rule.where || Array.isArray(value)) {
    return (
      <Labelled label={field} hint={about}>
        {(id) => <AsWritten id={id} value={source} />}
      </Labelled>
    );
  }
  const fixed = {
    className: 'grow',
    'aria-label': `Fixed ${field}`,
    value: String(value),
    onChange: ({ target }: { target: { value: string } }) => onChange({ value: target.value }),
  };
  return (
    <>
      <Labelled label={field} hint={about}>
        {(id) => (
          <>
            <select
              id={id}
              className={source ? 'grow' : 'grow muted'}
              value={path ?? (template !== undefined ? TEMPLATE : value !== undefined ? FIXED : '')}
              onChange={({ target }) => choose(target.value)}
            >
              <option value="">Not recorded</option>
              <Options values={[...sample.columns, ...(path ? [path] : [])]} />
              <option value={FIXED}>A fixed value…</option>
              <option value={TEMPLATE}>Several columns…</option>
            </select>
            {value !== undefined &&
              (words ? (
                <select {...fixed}>
                  <Options values={words} />
                </select>
              ) : (
                <input {...fixed} />
              ))}
            {template !== undefined && (
              <input
                className="grow mono"
                aria-label={`Template for ${field}`}
                value={template}
                onChange={({ target }) => onChange({ ...rule, template: target.value })}
              />
            )}
          </>
        )}
      </Labelled>
      {words && path && <ValueTable rule={rule} words={words} sample={sample} onChange={onChange} />}
    </>
  );
}
