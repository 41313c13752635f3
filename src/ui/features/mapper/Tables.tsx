import type { ReactNode } from 'react';
import type { Preview } from '../../../engine/ingest/formats/mapped/preview';
import type { Sample } from '../../../engine/ingest/formats/mapped/sample';
import { spelled } from '../../../engine/model/json';
import { counted, formatCount, visible } from '../../../engine/model/text';
import { LogText } from '../../widgets/LogText';

const SHOWN_ROWS = 20;
const SHOWN_COLUMNS = 40;
const SHOWN_PROBLEMS = 3;
/** Set by the reader for every event, so they say nothing of the mapping. */
const UNSHOWN = ['vocabulary', 'witness', 'decided_by'];
const FIRST = ['stage', 'timestamp', 'outcome', 'status', 'result', 'principal', 'operation', 'target'];

function Grid({ label, columns, rows }: { label: string } & Pick<Sample, 'columns' | 'rows'>): ReactNode {
  const shown = columns.slice(0, SHOWN_COLUMNS);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it.
    <div className="scroll mapper-grid" tabIndex={0}>
      <table className="table" aria-label={label}>
        <thead>
          <tr>
            <th className="number">Line</th>
            {shown.map((column) => (
              <th key={column}>{visible(column)}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.slice(0, SHOWN_ROWS).map(({ line, cells }, index) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: several rows may stand on one line.
            <tr key={index}>
              <td className="number muted">{line}</td>
              {shown.map((column) => (
                <td key={column}>
                  <LogText text={cells.get(column) ?? ''} most={48} />
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

export function SampleRows({ sample }: { sample: Sample }): ReactNode {
  return (
    <section className="stack mapper-sample">
      <h3 className="section-title">Sample rows</h3>
      <Grid label="Sample rows" {...sample} />
    </section>
  );
}

function Outcome({ preview }: { preview: Preview }): ReactNode {
  const { fits, records, events, ignored, problems, notices } = preview;
  const rows = events.slice(0, SHOWN_ROWS).map(({ line, event }) => {
    const entries = Object.entries(event).filter(([, value]) => value !== undefined);
    return { line, cells: new Map(entries.map(([name, value]) => [name, spelled(value)])) };
  });
  const present = new Set(rows.flatMap(({ cells }) => [...cells.keys()]));
  const columns = [...new Set([...FIRST, ...present])].filter(
    (name) => present.has(name) && !UNSHOWN.includes(name),
  );
  const kinds = Map.groupBy(problems, ({ cause }) => cause.replace(/“.*?”|\d+/g, ''));
  const reasons = Object.entries(ignored).map(([reason, count]) => `${reason} (${formatCount(count)})`);
  return (
    <>
      <p aria-live="polite">
        The first {counted(records, 'record')}:{' '}
        <strong>
          {counted(events.length, 'event')}, {formatCount(problems.length)} rejected.
        </strong>{' '}
        {reasons.length > 0 && <span className="muted">Ignored: {reasons.join(', ')}.</span>}
      </p>
      {!fits && (
        <p className="callout unverifiable">
          The mapping does not fit this file: no record has all that it is recognised by.
        </p>
      )}
      {problems.length > 0 && (
        <ul className="callout unverifiable mapper-problems" aria-label="Rejected records">
          {[...kinds].slice(0, SHOWN_PROBLEMS).map(([kind, [{ line, cause }, ...others]]) => (
            <li key={kind}>
              <strong>
                Line {line}
                {others.length > 0 && ` and ${formatCount(others.length)} more`}:
              </strong>{' '}
              {visible(cause).replace('give the zone with --zone', 'fill in the time zone')}.
            </li>
          ))}
        </ul>
      )}
      {notices.map((notice) => (
        <p key={notice} className="callout">
          {visible(notice)}
        </p>
      ))}
      {rows.length > 0 && <Grid label="Previewed events" columns={columns} rows={rows} />}
    </>
  );
}

export function PreviewPane({ preview, problem }: { preview?: Preview; problem?: string }): ReactNode {
  return (
    <section className="stack mapper-preview" aria-label="Preview">
      <h3 className="section-title">Preview</h3>
      {problem && (
        <pre className="callout violated" role="alert">
          {problem.split('\n').map(visible).join('\n')}
        </pre>
      )}
      {preview && <Outcome preview={preview} />}
    </section>
  );
}
