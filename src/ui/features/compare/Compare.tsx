import './compare.css';
import { Pin, PinOff } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import { visible } from '../../../engine/model/text';
import { STAGES, type Stage } from '../../../engine/model/words';
import type { ChainDetail } from '../../../engine/views/chain';
import { chainGraph } from '../../../engine/views/graph';
import { chainMatrix, type MatrixValue } from '../../../engine/views/matrix';
import { useCaseQuery, useChain } from '../../queries/case';
import { investigationService } from '../../queries/services';
import { inspect, openChain, setParams, useView } from '../../state/view';
import { Button } from '../../widgets/Button';
import { Empty } from '../../widgets/Empty';
import { LaneGraph, naturalHeight } from '../../widgets/LaneGraph';
import { MatrixCell } from '../../widgets/Matrix';
import { SourceLink } from '../../widgets/SourceLink';
import { VerdictBadge } from '../../widgets/VerdictBadge';

/** These differ between any two actions. */
const ALWAYS_OWN = /^timestamp$|_id$|_key$/;
const TALLEST_GRAPH = 160;

function Side({ chain, name }: { chain: ChainDetail; name: string }): ReactNode {
  const graph = useMemo(() => chainGraph(chain), [chain]);
  return (
    <section aria-label={name}>
      <div className="row compare-title">
        <VerdictBadge verdict={chain.verdict} blocked={chain.blocked} />
        <button type="button" className="link truncate" onClick={() => openChain(chain.id)}>
          {visible(chain.title)}
        </button>
      </div>
      <div style={{ height: Math.min(TALLEST_GRAPH, naturalHeight(graph)) }}>
        <LaneGraph
          graph={graph}
          label={`Graph: ${name}`}
          fontSize={11}
          onNode={({ eventKey }) => inspect(eventKey)}
        />
      </div>
    </section>
  );
}

function StageRows({
  stage,
  chains,
  showsAll,
}: {
  stage: Stage;
  chains: readonly ChainDetail[];
  showsAll: boolean;
}): ReactNode {
  const sides = chains.map(
    (chain) => new Map(chainMatrix(chain).map(({ label, cells }) => [label, cells[stage] ?? []])),
  );
  const textOf = (values: readonly MatrixValue[] = []): string => values.map(({ text }) => text).join('\n');
  const rows = [...new Set(sides.flatMap((side) => [...side.keys()]))].flatMap((label) => {
    const cells = sides.map((side) => side.get(label) ?? []);
    const values = cells.flat();
    const differs =
      textOf(cells[0]) !== textOf(cells[1]) && !values.some(({ field }) => ALWAYS_OWN.test(field));
    const isWanted = showsAll || differs || values.some(({ mark }) => mark);
    return values.some(({ text }) => text) && isWanted
      ? [{ label, cells, differs, field: values[0].field }]
      : [];
  });
  return (
    <tbody>
      <tr className="compare-stage">
        <th scope="rowgroup">{stage}</th>
        {chains.map((chain) => (
          <td key={chain.id}>
            {chain.events[stage][0] ? (
              <SourceLink to={chain.events[stage][0]} />
            ) : (
              <span className="muted">no receipt</span>
            )}
            {chain.counts[stage] > 1 && ` and ${chain.counts[stage] - 1} more`}
          </td>
        ))}
      </tr>
      {rows.map(({ label, cells, differs, field }) => (
        <tr key={label}>
          <th scope="row">
            {label.includes(',') ? field : label} {differs && showsAll && <span title="differs">≠</span>}
          </th>
          {cells.map((values, side) => (
            <td key={chains[side].id}>
              {values.map((value) => (
                <MatrixCell key={value.event.key} value={value} />
              ))}
            </td>
          ))}
        </tr>
      ))}
    </tbody>
  );
}

/** The selected chain beside a pinned one or, with none pinned, beside its nearest good twin. */
export default function Compare(): ReactNode {
  const [showsAll, setShowsAll] = useState(false);
  const selected = useView((view) => view.chain);
  const pinnedKey = useView((view) => view.params.pinned);
  const twin = useCaseQuery(
    ['twin', selected],
    (profile) => investigationService.twin(profile, selected as string),
    selected !== undefined,
  ).data;
  const chain = useChain(selected)?.detail;
  const pinned = useChain(pinnedKey)?.detail;
  const nearest = useChain(twin ?? undefined)?.detail;
  if (!chain)
    return (
      <Empty title="Select a chain">
        It is shown beside its nearest good twin, or beside a chain that you pin.
      </Empty>
    );
  const isPinnedOther = pinned !== undefined && pinned.id !== chain.id;
  const other = isPinnedOther ? pinned : nearest;
  // An unverifiable twin is not known to be good.
  const twinRole =
    nearest?.verdict === 'unverifiable' ? 'Its nearest twin with no violation' : 'Its nearest good twin';
  const role = isPinnedOther ? 'The pinned chain' : twinRole;
  return (
    <>
      <div className="toolbar">
        <span className="grow truncate muted">
          {pinned && !isPinnedOther
            ? 'Pinned. Select another chain to compare with it.'
            : `The selected chain, and ${role.toLowerCase()}.`}
        </span>
        <label className="row">
          <input type="checkbox" checked={showsAll} onChange={({ target }) => setShowsAll(target.checked)} />
          Equal fields and ids too
        </label>
        <Button
          icon={pinned ? PinOff : Pin}
          onClick={() => setParams({ pinned: pinned ? undefined : chain.id })}
        >
          {pinned ? 'Unpin' : 'Pin this chain'}
        </Button>
      </div>
      {other && other.id !== chain.id ? (
        <div className="scroll">
          <div className="compare-sides">
            <Side chain={chain} name="The selected chain" />
            <Side chain={other} name={role} />
          </div>
          <table className="matrix compare" aria-label="Comparison">
            {STAGES.map((stage) => (
              <StageRows key={stage} stage={stage} chains={[chain, other]} showsAll={showsAll} />
            ))}
          </table>
        </div>
      ) : (
        twin === null && (
          <Empty title="It has no good twin">
            Every other chain is violated, or there is none. Pin this one and select another.
          </Empty>
        )
      )}
    </>
  );
}
