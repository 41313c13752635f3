import type { ReactNode } from 'react';
import { counted } from '../../../engine/model/text';
import type { ChainFilter } from '../../../engine/views/filter';
import type { GraphEdge, GraphNode } from '../../../engine/views/graph';
import { useCaseQuery, useSummary } from '../../queries/case';
import { chainService } from '../../queries/services';
import { setView, useView } from '../../state/view';
import { Empty } from '../../widgets/Empty';
import { GraphFrame } from './GraphFrame';

/** Narrows the list, and opens the most serious chain that is left. */
async function drillDown(changes: ChainFilter): Promise<void> {
  const { profile, filter: before } = useView.getState();
  const filter = { ...before, ...changes };
  const { rows } = await chainService.page(profile, filter, 0, 1);
  setView({ filter, chain: rows[0]?.id });
}

function onNode({ kind, stage, component }: GraphNode): void {
  void drillDown(kind === 'ghost' ? { stage, verdict: 'unverifiable' } : { component });
}

export function Overview(): ReactNode {
  const filter = useView((view) => view.filter);
  const summary = useSummary();
  const graph = useCaseQuery(['overview', filter], (profile) => chainService.overview(profile, filter)).data;
  if (!graph || !summary) return null;
  if (summary.chains === 0) {
    return (
      <Empty title="No agent action was read">
        {summary.events > 0
          ? `The ${counted(summary.events, 'event')} of these files can be searched under Events. Add the agent's own log to see what caused them.`
          : 'Sources, below, says what became of each file.'}
      </Empty>
    );
  }
  const onEdge = ({ from, to, violated }: GraphEdge): void => {
    const [start, end] = [from, to].map((id) => graph.nodes.find((node) => node.id === id) as GraphNode);
    const pivot =
      start.component === undefined ? undefined : { field: 'component' as const, value: start.component };
    void drillDown({
      component: end.component,
      pivot,
      stage: violated || end.kind === 'ghost' ? end.stage : undefined,
    });
  };
  return (
    <>
      <div className="toolbar">
        <h2>Overview</h2>
        <span className="muted truncate">
          Chains by the components that they pass through. Click one to drill down.
        </span>
      </div>
      <GraphFrame graph={graph} label="Overview graph" zoomable onNode={onNode} onEdge={onEdge} />
    </>
  );
}
