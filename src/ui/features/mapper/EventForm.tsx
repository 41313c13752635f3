import { Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { STAGE_FIELDS, VERDICT_FIELDS } from '../../../engine/ingest/formats/mapped/hints';
import { valuesOf } from '../../../engine/ingest/formats/mapped/sample';
import {
  type Condition,
  type EventRule,
  MAPPABLE_FIELDS,
} from '../../../engine/ingest/formats/mapped/schema';
import type { Field } from '../../../engine/model/contract';
import { STAGES, type Stage } from '../../../engine/model/words';
import { Button } from '../../widgets/Button';
import { AsWritten, Chips, type Editing, Labelled, Options } from './controls';
import { FieldLine } from './FieldLine';

const STAGE_TITLES: Record<Stage, string> = {
  prompt: 'Prompt: an instruction',
  decision: 'Decision: an approval or a denial',
  tool: 'Tool: a call that was made',
  effect: 'Effect: seen by an independent source',
};

/** Fields that are offered even while nothing is mapped to them. */
function mainFields(stage: Stage): Field[] {
  return stage === 'prompt'
    ? ['timestamp', 'principal', 'text', 'origin']
    : ['timestamp', 'principal', 'operation', 'target', VERDICT_FIELDS[stage]];
}

/** The rule for another stage, without the fields that only its old stage has. */
export function restaged(event: EventRule, stage: Stage): EventRule {
  const own = (stage: Stage): readonly string[] => [...STAGE_FIELDS[stage], ...mainFields(stage)];
  const kept = Object.entries(event.fields).filter(
    ([name]) => own(stage).includes(name) || !own(event.stage).includes(name),
  );
  return { ...event, stage, fields: Object.fromEntries(kept) };
}

export function WhereLine({
  where = [],
  sample,
  onChange,
}: { where?: Condition[] } & Editing<Condition[] | undefined>): ReactNode {
  const { path = '', is = [], ...others } = where[0] ?? {};
  return (
    <Labelled label="Rows">
      {(id) =>
        where.length > 1 || typeof path !== 'string' || Object.keys(others).length > 0 ? (
          <AsWritten id={id} value={where} />
        ) : (
          <div className="stack grow">
            <select
              id={id}
              value={path}
              onChange={({ target }) =>
                onChange(
                  target.value
                    ? [{ path: target.value, is: valuesOf(sample, target.value).slice(0, 1) }]
                    : undefined,
                )
              }
            >
              <option value="">All</option>
              <optgroup label="Only those with certain values in">
                <Options values={[...sample.columns, ...(path ? [path] : [])]} />
              </optgroup>
            </select>
            {path && (
              <Chips
                adding="or…"
                chosen={[is].flat().map(String)}
                offered={valuesOf(sample, path)}
                onChange={(is) => onChange([{ path, is }])}
              />
            )}
          </div>
        )
      }
    </Labelled>
  );
}

export function EventForm({
  number,
  event,
  sample,
  onChange,
}: { number: number; event: EventRule } & Editing<EventRule | undefined>): ReactNode {
  const { stage, fields, where } = event;
  /** A line stays while it is being edited, even with nothing mapped. */
  const [touched, setTouched] = useState(() => Object.keys(fields));
  const shown = [...new Set([...mainFields(stage), ...touched, ...Object.keys(fields)])] as Field[];
  return (
    <fieldset className="stack mapper-event" aria-label={`Event ${number}`}>
      <Labelled label={`Event ${number}`}>
        {(id) => (
          <>
            <select
              id={id}
              className="grow"
              value={stage}
              onChange={({ target }) => {
                setTouched([]);
                onChange(restaged(event, target.value as Stage));
              }}
            >
              {STAGES.map((stage) => (
                <option key={stage} value={stage}>
                  {STAGE_TITLES[stage]}
                </option>
              ))}
            </select>
            <Button
              icon={Trash2}
              variant="quiet"
              label={`Remove event ${number}`}
              onClick={() => onChange(undefined)}
            />
          </>
        )}
      </Labelled>
      <WhereLine where={where} sample={sample} onChange={(where) => onChange({ ...event, where })} />
      {shown.map((field) => (
        <FieldLine
          key={field}
          field={field}
          source={fields[field]}
          sample={sample}
          onChange={(source) => {
            const { [field]: _old, ...rest } = fields;
            onChange({ ...event, fields: source ? { ...fields, [field]: source } : rest });
          }}
        />
      ))}
      <Labelled label="Another field">
        {(id) => (
          <select
            id={id}
            className="grow"
            value=""
            onChange={({ target }) => setTouched([...touched, target.value])}
          >
            <option value="">Add…</option>
            <Options values={MAPPABLE_FIELDS.filter((field) => !shown.includes(field)).sort()} />
          </select>
        )}
      </Labelled>
    </fieldset>
  );
}
