import { ImageDown, Maximize, Table2 } from 'lucide-react';
import { type ComponentProps, type ReactNode, useState } from 'react';
import type { GraphNode } from '../../../engine/views/graph';
import { Button } from '../../widgets/Button';
import { GraphTable } from '../../widgets/GraphTable';
import { LaneGraph } from '../../widgets/LaneGraph';
import { Legend } from '../../widgets/Legend';
import { drawnGraph, saveGraphPicture } from './drawn';

interface Props extends ComponentProps<typeof LaneGraph> {
  /** In pixels. Without it, the graph fills the view. */
  readonly height?: number;
  readonly onNode: (node: GraphNode) => void;
}

/** A graph with its legend, its tools and its equivalent table. */
export function GraphFrame({ height, ...props }: Props): ReactNode {
  const [asTable, setAsTable] = useState(false);
  return (
    <figure className={height ? 'graph-frame' : 'graph-frame whole'}>
      <div className="graph-tools">
        <Button
          icon={Table2}
          variant="quiet"
          label="Show the graph as a table"
          aria-pressed={asTable}
          onClick={() => setAsTable(!asTable)}
        />
        <Button
          icon={Maximize}
          variant="quiet"
          label="Fit the graph"
          disabled={asTable}
          onClick={() => drawnGraph.current?.fit()}
        />
        <Button
          icon={ImageDown}
          variant="quiet"
          label="Save the graph as PNG"
          disabled={asTable}
          onClick={saveGraphPicture}
        />
      </div>
      <div className="graph-area" style={{ height: asTable ? undefined : height }}>
        {asTable ? (
          <GraphTable graph={props.graph} onNode={props.onNode} />
        ) : (
          <LaneGraph {...props} ref={drawnGraph} />
        )}
      </div>
      <figcaption>
        <Legend />
        {props.graph.leftOut && <span className="ink unverifiable">{props.graph.leftOut}</span>}
      </figcaption>
    </figure>
  );
}
