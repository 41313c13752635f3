import { createRef } from 'react';
import { tell, tellFailure } from '../../state/alerts';
import { download } from '../../widgets/download';
import type { GraphHandle } from '../../widgets/LaneGraph';

/** The graph that the Graph tab is showing, for its commands. */
export const drawnGraph = createRef<GraphHandle>();

export function saveGraphPicture(): void {
  const picture = drawnGraph.current?.png();
  if (picture)
    picture.then(
      (png) => download('tracebind-graph.png', png),
      (error) => tellFailure('save the picture', error),
    );
  else tell('Open the Graph tab to save its picture.');
}
