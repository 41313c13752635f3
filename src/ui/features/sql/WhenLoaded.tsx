import type { ReactNode } from 'react';
import { visible } from '../../../engine/model/text';
import { Button } from '../../widgets/Button';
import { Empty } from '../../widgets/Empty';
import { reloadTables, useTables } from './tables';

/** Shows what needs DuckDB, or says why it cannot yet. */
export function WhenLoaded({ children }: { children: ReactNode }): ReactNode {
  const { tables, error } = useTables();
  if (tables) return children;
  if (error === undefined) return <Empty title="Loading the case into DuckDB…" />;
  return (
    <Empty title="DuckDB could not load the case">
      <p>Cause: {visible(error)}</p>
      <p>Only the event list and the SQL console need it. Findings and every other view still work.</p>
      <p className="pad">
        <Button onClick={reloadTables}>Try again</Button>
      </p>
    </Empty>
  );
}
