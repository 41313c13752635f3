import type { ReactNode } from 'react';
import { Empty } from '../../widgets/Empty';
import type { Running } from './queries';

export function Waiting({ title, error, done }: { title: string } & Running<unknown>): ReactNode {
  if (error) return <Empty title="It could not be finished">{error.message}</Empty>;
  return (
    <Empty title={title}>
      <progress aria-label={title} value={done} />
    </Empty>
  );
}
