import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { visible } from '../../../engine/model/text';
import type { ChainDetail } from '../../../engine/views/chain';
import type { Graph, GraphNode } from '../../../engine/views/graph';
import { inspect, selectChain, setFilter, useView } from '../../state/view';
import { naturalHeight } from '../../widgets/LaneGraph';
import { Matrix } from '../../widgets/Matrix';
import { VerdictBadge } from '../../widgets/VerdictBadge';
import { Slot } from '../Slot';
import { ChainNotes } from './ChainNotes';
import { GraphFrame } from './GraphFrame';
import { Headline } from './Headline';

const TALLEST_GRAPH = 350;

function onNode({ kind, id, eventKey }: GraphNode): void {
  if (kind === 'context') selectChain(id.split(':')[0]);
  else if (eventKey) inspect(eventKey);
}

/** The graph shows where a chain went wrong, and the matrix under it, in the same four columns, shows what. */
export function ChainView({ chain, graph }: { chain: ChainDetail; graph: Graph }): ReactNode {
  const current = useView((view) => view.event);
  const { operation, target } = chain.label;
  const marks = [
    ...graph.edges.flatMap(({ label }) => label ?? []),
    ...graph.nodes.filter(({ kind }) => kind === 'ghost').map(({ label }) => label),
  ];
  return (
    <>
      <div className="toolbar">
        <button type="button" className="link row overview-link" onClick={() => selectChain(undefined)}>
          Overview <ChevronRight aria-hidden />
        </button>
        <VerdictBadge verdict={chain.verdict} blocked={chain.blocked} />
        <h2 className="truncate grow chain-title" title={visible(chain.title)}>
          {visible(operation)} {target && <span className="mono muted">{visible(target)}</span>}
        </h2>
        {chain.restsOnAnalyst && <span className="tag accent">rests on the analyst's judgement</span>}
        <Slot name="chainActions" chain={chain} />
      </div>
      <div className="scroll chain-view">
        <Headline chain={chain} />
        <GraphFrame
          graph={graph}
          label={['Graph of the chain', ...marks].join('; ')}
          height={Math.min(TALLEST_GRAPH, naturalHeight(graph))}
          current={current}
          onNode={onNode}
          onEdge={({ to }) => inspect(graph.nodes.find(({ id }) => id === to)?.eventKey)}
        />
        <Matrix chain={chain} onPivot={(field, value) => setFilter({ pivot: { field, value } })} />
        <ChainNotes chain={chain} />
      </div>
    </>
  );
}
