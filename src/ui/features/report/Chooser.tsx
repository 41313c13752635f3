import { ArrowDown, ArrowUp } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useState } from 'react';
import { formatCount } from '../../../engine/model/text';
import type { Choice } from '../../../engine/report/choices';
import { Button } from '../../widgets/Button';
import { LogText } from '../../widgets/LogText';

interface Props {
  readonly title: string;
  /** Stands before each number, as it does in the report. */
  readonly prefix?: string;
  readonly choices: readonly Choice[];
  /** The draft's own list, if it has one. */
  readonly drafted: readonly string[] | undefined;
  readonly onChange: (ids: string[] | undefined) => void;
  /** What stands there when there is nothing to choose from. */
  readonly empty: string;
  readonly children?: ReactNode;
}

const PAGE = 8;

/** Ticks and orders items. The draft is ahead of the worker's answer, so it decides what is shown as chosen. */
export function Chooser({
  title,
  prefix = '',
  choices,
  drafted,
  onChange,
  empty,
  children,
}: Props): ReactNode {
  const [most, setMost] = useState(PAGE);
  const known = new Map(choices.map((choice) => [choice.id, choice]));
  const present = new Map(choices.map(({ id, draftedAs = id }) => [draftedAs, id]));
  const ids =
    drafted?.map((id) => present.get(id) ?? id) ??
    choices.filter(({ isChosen }) => isChosen).map(({ id }) => id);
  const chosen = [...new Set(ids)].filter((id) => known.has(id));
  // What this profile does not have stays in the draft.
  const dormant = ids.filter((id) => !known.has(id));
  const ticked = new Set(chosen);
  const rows = [
    ...chosen.map((id) => known.get(id) as Choice),
    ...choices.filter(({ id }) => !ticked.has(id)),
  ];
  const change = (next: readonly string[]): void => onChange([...next, ...dormant]);

  const move = (index: number, step: number): void => {
    if (index >= chosen.length || chosen[index + step] === undefined) return;
    change(chosen.with(index, chosen[index + step]).with(index + step, chosen[index]));
    setMost(Math.max(most, index + step + 1));
  };
  const onKey = (index: number) => (event: KeyboardEvent) => {
    if (!event.altKey || !/^Arrow(?:Up|Down)$/.test(event.key)) return;
    event.preventDefault();
    move(index, event.key === 'ArrowUp' ? -1 : 1);
  };

  return (
    <section className="report-part" aria-label={title}>
      <div className="row">
        <h3 className="section-title grow">
          {title} {rows.length > 0 && `· ${formatCount(chosen.length)} of ${formatCount(rows.length)}`}
        </h3>
        {chosen.length > 0 && (
          <button type="button" className="link" onClick={() => onChange([])}>
            None
          </button>
        )}
        {drafted && (
          <button type="button" className="link" onClick={() => onChange(undefined)}>
            Reset
          </button>
        )}
      </div>
      {rows.length === 0 && <p className="muted">{empty}</p>}
      <ol className="report-choices">
        {rows.slice(0, most).map(({ id, heading, title }, index) => (
          <li key={id} onKeyDown={onKey(index)}>
            <label className="grow">
              <input
                type="checkbox"
                checked={ticked.has(id)}
                aria-keyshortcuts="Alt+ArrowUp Alt+ArrowDown"
                onChange={() =>
                  change(ticked.has(id) ? chosen.filter((other) => other !== id) : [...chosen, id])
                }
              />
              <span className="grow">
                <span className="truncate">
                  {ticked.has(id) ? `${prefix}${index + 1}. ${heading}` : heading}
                </span>
                <span className="truncate muted">
                  <LogText text={title} most={120} />
                </span>
              </span>
            </label>
            {ticked.has(id) && chosen.length > 1 && (
              <>
                <Button
                  icon={ArrowUp}
                  variant="quiet"
                  label="Move up (Alt+↑)"
                  aria-disabled={index === 0}
                  onClick={() => move(index, -1)}
                />
                <Button
                  icon={ArrowDown}
                  variant="quiet"
                  label="Move down (Alt+↓)"
                  aria-disabled={index === chosen.length - 1}
                  onClick={() => move(index, 1)}
                />
              </>
            )}
          </li>
        ))}
      </ol>
      {rows.length > most && (
        <button type="button" className="link" onClick={() => setMost(most + 50)}>
          Show more ({formatCount(rows.length - most)})
        </button>
      )}
      {children}
    </section>
  );
}
