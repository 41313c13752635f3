import { type ReactNode, useState } from 'react';
import { Button } from '../../widgets/Button';
import { Dialog } from '../../widgets/Dialog';
import { saveQuery, useSavedQueries } from './saved-queries';

export function SaveDialog({ sql, onClose }: { sql: string; onClose: () => void }): ReactNode {
  const [typed, setTyped] = useState('');
  const name = typed.trim();
  const isTaken = useSavedQueries(({ queries }) => queries.some((query) => query.name === name));
  return (
    <Dialog title="Save this query" width={400} onClose={onClose}>
      <form
        className="row"
        onSubmit={(event) => {
          event.preventDefault();
          saveQuery({ name, sql });
          onClose();
        }}
      >
        <input
          className="grow"
          aria-label="Name"
          placeholder="Name"
          maxLength={120}
          data-autofocus
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
        />
        <Button type="submit" variant="primary" disabled={!name}>
          {isTaken ? 'Replace' : 'Save'}
        </Button>
      </form>
    </Dialog>
  );
}
