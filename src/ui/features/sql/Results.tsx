import { type ReactNode, useMemo } from 'react';
import { visible } from '../../../engine/model/text';
import { tell, tellFailure } from '../../state/alerts';
import { inspect, openChain, useView } from '../../state/view';
import { LogText } from '../../widgets/LogText';
import type { Answer } from './console-state';
import { Grid } from './Grid';
import { sqlService } from './tables';

const CHAR_PX = 7.3;
const SAMPLED_ROWS = 100;

export function leadsSomewhere({ columns }: Answer): boolean {
  const has = (name: string): boolean => columns.some((column) => column.name === name);
  return has('chain_id') || has('seq') || has('event_id') || (has('file') && has('line'));
}

/** A row leads to its chain or, where none holds it, to its event. */
async function follow({ columns, rows }: Answer, index: number): Promise<void> {
  const cells = Object.fromEntries(columns.map(({ name }, column) => [name, rows[index][column]]));
  const { chain, event } = await sqlService.locate(useView.getState().profile, cells);
  if (chain) openChain(chain);
  else if (event) inspect(event);
  else tell('This row names no chain or event of the case.');
}

export function Results({ answer, isStale }: { answer: Answer; isStale: boolean }): ReactNode {
  const { rows } = answer;
  const columns = useMemo(
    () =>
      answer.columns.map(({ name, type, isNumber }, index) => {
        const lengths = answer.rows.slice(0, SAMPLED_ROWS).map((row) => row[index]?.length ?? 0);
        const width = Math.min(52, Math.max(4, name.length, ...lengths)) * CHAR_PX + 20;
        return { title: visible(name), hint: type, width, isNumber };
      }),
    [answer],
  );
  const cells = (index: number): ReactNode[] =>
    rows[index].map((cell, column) =>
      cell === null ? (
        <i key={columns[column].title} className="muted">
          NULL
        </i>
      ) : (
        <span key={columns[column].title} title={visible(cell)}>
          <LogText text={cell} />
        </span>
      ),
    );
  // After the evidence has changed, a seq would name another event.
  const open = (index: number): void =>
    void (isStale
      ? tell('The case has changed since this query ran. Run it again to follow a row.')
      : follow(answer, index).catch((error) => tellFailure('open the row', error)));
  return (
    <Grid
      label="Query result"
      className="mono"
      columns={columns}
      count={rows.length}
      cells={cells}
      onOpen={leadsSomewhere(answer) ? open : undefined}
    />
  );
}
