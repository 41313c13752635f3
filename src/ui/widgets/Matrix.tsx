import './matrix.css';
import type { ReactNode } from 'react';
import type { Column } from '../../engine/model/contract';
import { formatCount } from '../../engine/model/text';
import { STAGES, type Stage } from '../../engine/model/words';
import type { ChainDetail } from '../../engine/views/chain';
import { chainMatrix, type MatrixValue, STACKED } from '../../engine/views/matrix';
import { LogText } from './LogText';
import { SourceLink } from './SourceLink';

interface Props {
  readonly chain: ChainDetail;
  /** Leave it out for a chain that is not in the open case. Values and source lines are then not clickable. */
  readonly onPivot?: (field: Column, value: string) => void;
}

const STATES = { absent: 'not recorded', withheld: 'withheld', masked: 'not seen' };
const MARKS: Record<string, string> = { first: 'first divergence', violation: 'violation', lead: 'lead' };
const NO_PIVOT = /^timestamp$|_at$|^capabilities$|^target_aliases$/;
const OPAQUE = /digest|_id$|_key$/;

export function MatrixCell({
  value,
  onPivot,
}: {
  value: MatrixValue;
  onPivot?: Props['onPivot'];
}): ReactNode {
  const { state, field, text, mark, against } = value;
  if (state !== 'recorded') return <div className="matrix-value muted unrecorded">{STATES[state]}</div>;
  const shown = field === 'timestamp' ? text.replace('T', ' ').replace('Z', '') : text;
  const content = <LogText text={shown} against={against} most={OPAQUE.test(field) ? 23 : 140} />;
  const tone = mark && (MARKS[mark] ? (mark === 'lead' ? 'lead' : 'violated') : 'fault');
  return (
    <div className={`matrix-value ${tone ?? ''}`} data-mark={mark}>
      {onPivot && !NO_PIVOT.test(field) && value.event.event[field] !== undefined ? (
        <button
          type="button"
          title="Show every chain with this value"
          onClick={() => onPivot(field as Column, text)}
        >
          {content}
        </button>
      ) : (
        content
      )}
      {mark && <span className="matrix-mark">{MARKS[mark] ? `≠ ${MARKS[mark]}` : `fault ${mark}`}</span>}
    </div>
  );
}

interface StackProps extends Pick<Props, 'onPivot'> {
  readonly values: readonly MatrixValue[];
  /** How many events the stage has, shown or not. */
  readonly count: number;
}

/** A value that all events of a stage share is shown once, so that what differs between them stands out. */
function Stack({ values, count, onPivot }: StackProps): ReactNode {
  const [first] = values;
  const isShared =
    count > 1 &&
    count === values.length &&
    values.every(({ text, state, mark }) => !mark && text === first.text && state === first.state);
  if (isShared)
    return (
      <div className="matrix-shared">
        <MatrixCell value={first} onPivot={onPivot} />
        <span className="muted">× {count}</span>
      </div>
    );
  return (
    <>
      {values.map((value) => (
        <MatrixCell key={value.event.key} value={value} onPivot={onPivot} />
      ))}
      {count > STACKED && <div className="matrix-value muted">…</div>}
    </>
  );
}

function StageHead({
  chain,
  stage,
  linked,
}: {
  chain: ChainDetail;
  stage: Stage;
  linked: boolean;
}): ReactNode {
  const count = chain.counts[stage];
  const stacked = linked ? chain.events[stage].slice(0, STACKED) : [];
  return (
    <th scope="col">
      <div className="matrix-head">
        <span className="matrix-stage">
          {stage}
          {count > 1 && ` × ${formatCount(count)}`}
        </span>
        {chain.missing.includes(stage) && <span className="tag unverifiable">? missing</span>}
        {count === 0 && !chain.missing.includes(stage) && (
          <span className="tag">{chain.blocked ? 'not needed' : 'none'}</span>
        )}
        {stacked.length > 0 && (
          <span className="matrix-sources">
            {stacked.map((event, index) => (
              <SourceLink
                key={event.key}
                to={event}
                lineOnly={event.sourceId === stacked[index - 1]?.sourceId}
              />
            ))}
          </span>
        )}
      </div>
    </th>
  );
}

/** Stages across, bound fields down, with the first divergence marked. */
export function Matrix({ chain, onPivot }: Props): ReactNode {
  return (
    <table className="matrix" aria-label="Chain matrix">
      <thead>
        <tr>
          <th scope="col" className="muted">
            field
          </th>
          {STAGES.map((stage) => (
            <StageHead key={stage} chain={chain} stage={stage} linked={onPivot !== undefined} />
          ))}
        </tr>
      </thead>
      <tbody>
        {chainMatrix(chain).map(({ label, cells }) => (
          <tr key={label}>
            <th scope="row">{label}</th>
            {STAGES.map((stage) => (
              <td
                key={stage}
                data-stage={stage}
                className={chain.missing.includes(stage) ? 'ghost' : undefined}
              >
                {cells[stage] && (
                  <Stack values={cells[stage]} count={chain.counts[stage]} onPivot={onPivot} />
                )}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
