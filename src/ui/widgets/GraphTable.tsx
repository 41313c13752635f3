import type { ReactNode } from 'react';
import { LANES } from '../../engine/model/words';
import type { Graph, GraphNode } from '../../engine/views/graph';

/** The same graph for a keyboard or a screen reader: each node, and what leads to it. */
export function GraphTable({
  graph,
  onNode,
}: {
  graph: Graph;
  onNode: (node: GraphNode) => void;
}): ReactNode {
  const labels = new Map(graph.nodes.map(({ id, label }) => [id, label]));
  return (
    <table className="table" aria-label="Graph as a table">
      <thead>
        <tr>
          <th>Lane</th>
          <th>Node</th>
          <th>Detail</th>
          <th>Comes from</th>
        </tr>
      </thead>
      <tbody>
        {graph.nodes.map((node) => (
          <tr key={node.id}>
            <td>{LANES[node.stage]}</td>
            <td>
              <button type="button" className="link" onClick={() => onNode(node)}>
                {node.label}
              </button>{' '}
              {node.violated && <span className="tag violated">✕ violated</span>}
            </td>
            <td>{node.detail}</td>
            <td>
              {graph.edges
                .filter(({ to }) => to === node.id)
                .map(({ id, from, about, label }) => (
                  <div key={id}>
                    {labels.get(from)}: {about} {label && <span className="tag violated">{label}</span>}
                  </div>
                ))}
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
