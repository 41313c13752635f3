import { X } from 'lucide-react';
import { type ReactNode, useId } from 'react';
import type { Sample } from '../../../engine/ingest/formats/mapped/sample';
import { clip, visible } from '../../../engine/model/text';
import { Button } from '../../widgets/Button';

export interface Editing<T> {
  readonly sample: Sample;
  readonly onChange: (value: T) => void;
}

/** A line of the form. */
export function Labelled({
  label,
  hint,
  children,
}: {
  label: string;
  hint?: string;
  children: (id: string) => ReactNode;
}): ReactNode {
  const id = useId();
  return (
    <div className="mapper-line">
      <label htmlFor={id} title={hint}>
        {label}
      </label>
      <div className="row">{children(id)}</div>
    </div>
  );
}

export function Options({ values }: { values: readonly string[] }): ReactNode {
  return [...new Set(values)].map((value) => (
    <option key={value} value={value}>
      {visible(clip(value, 60))}
    </option>
  ));
}

interface ChipsProps {
  readonly id?: string;
  /** What the list that adds one is called. */
  readonly adding: string;
  readonly chosen: readonly string[];
  readonly offered: readonly string[];
  readonly onChange: (chosen: string[]) => void;
}

/** A choice of several. */
export function Chips({ id, adding, chosen, offered, onChange }: ChipsProps): ReactNode {
  const others = offered.filter((value) => !chosen.includes(value));
  return (
    <div className="mapper-chips">
      {chosen.map((value) => (
        <span key={value} className="tag">
          {visible(clip(value, 32))}
          <Button
            icon={X}
            variant="quiet"
            label={`Remove ${visible(value)}`}
            onClick={() => onChange(chosen.filter((other) => other !== value))}
          />
        </span>
      ))}
      <select
        id={id}
        aria-label={id ? undefined : adding}
        value=""
        onChange={({ target }) => onChange([...chosen, target.value])}
      >
        <option value="">{adding}</option>
        <Options values={others} />
      </select>
    </div>
  );
}

/** A part of the mapping that the form shows and does not edit. */
export function AsWritten({ id, value }: { id: string; value: unknown }): ReactNode {
  return (
    <input
      id={id}
      className="mono grow muted"
      readOnly
      title="Edit this under File"
      value={JSON.stringify(value)}
    />
  );
}
