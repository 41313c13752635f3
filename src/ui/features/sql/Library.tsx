import { X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { HUNTS } from '../../../sql/hunts';
import type { TableInfo } from '../../../sql/table';
import { Button } from '../../widgets/Button';
import { Segmented } from '../../widgets/Segmented';
import { deleteQuery, type SavedQuery, useSavedQueries } from './saved-queries';

interface Props {
  readonly tables: readonly TableInfo[];
  readonly onOpen: (sql: string) => void;
  readonly onInsert: (name: string) => void;
}

function Schema({ tables, onInsert }: Props): ReactNode {
  return tables.map(({ name, about, columns }) => (
    <details key={name}>
      <summary className="mono">{name}</summary>
      <p className="muted">{about}</p>
      {columns
        .toSorted((a, b) => Number(a.isEmpty) - Number(b.isEmpty))
        .map(({ name, type, about, isEmpty }) => (
          <button type="button" key={name} className="side-item" title={about} onClick={() => onInsert(name)}>
            <span className={`mono truncate grow ${isEmpty ? 'muted' : ''}`}>{name}</span>
            <small className="muted">{isEmpty ? 'all null' : type.toLowerCase()}</small>
          </button>
        ))}
    </details>
  ));
}

function Queries({ onOpen }: Props): ReactNode {
  const saved = useSavedQueries((state) => state.queries);
  const item = ({ name, sql }: SavedQuery): ReactNode => (
    <button type="button" key={name} className="side-item query-item" title={sql} onClick={() => onOpen(sql)}>
      {name}
    </button>
  );
  return (
    <>
      {saved.length > 0 && <h3 className="section-title">Saved</h3>}
      {saved.map((query) => (
        <div key={query.name} className="saved-query">
          {item(query)}
          <Button
            icon={X}
            variant="quiet"
            label={`Delete ${query.name}`}
            onClick={() => deleteQuery(query.name)}
          />
        </div>
      ))}
      <h3 className="section-title">Example hunts</h3>
      {HUNTS.map(item)}
    </>
  );
}

/** Saved queries, example hunts and the schema. */
export function Library(props: Props): ReactNode {
  const [part, setPart] = useState<'Queries' | 'Schema'>('Queries');
  return (
    <section className="side-list" aria-label="Queries and schema">
      <Segmented
        label="Show"
        options={[
          { value: 'Queries', label: 'Queries' },
          { value: 'Schema', label: 'Schema' },
        ]}
        value={part}
        onChange={setPart}
      />
      {part === 'Queries' ? <Queries {...props} /> : <Schema {...props} />}
    </section>
  );
}
