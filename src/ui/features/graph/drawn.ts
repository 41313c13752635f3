import { createRef } from 'react';
import { tell } from '../../state/alerts';
import { download } from '../../widgets/download';
import type { GraphHandle } from '../../widgets/LaneGraph';

/** The graph that the Graph tab is showing, for its commands. */
export const drawnGraph = createRef<GraphHandle>();

export function saveGraphPicture(): void {
  const picture = drawnGraph.current?.png();
  if (picture) download('tracebind-graph.png', picture);
  else tell('Open the Graph tab to save its picture.');
}
