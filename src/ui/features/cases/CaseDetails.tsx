import { Download, Trash2 } from 'lucide-react';
import { type MouseEvent, type ReactNode, useState } from 'react';
import { formatBytes } from '../../../engine/model/limits';
import { counted } from '../../../engine/model/text';
import { discardCase } from '../../state/case';
import { Button } from '../../widgets/Button';
import { Dialog } from '../../widgets/Dialog';
import { setKeepUntil, storeNow } from './autosave';
import { ConfirmDelete } from './ConfirmDelete';
import { today } from './retention';
import { saveState } from './save-state';
import { showDetails, useSession } from './session';
import { exportCase } from './transfer';

/** A date in the past, such as a year that is half typed, is never taken: it would delete the case. */
function Retention(): ReactNode {
  const keepUntil = useSession((session) => session.keepUntil);
  const [typed, setTyped] = useState(keepUntil ?? '');
  const isPast = (date: string): boolean => date !== '' && date < today();
  return (
    <div className="stack">
      <label className="row">
        Keep until
        <input
          type="date"
          min={today()}
          max="9999-12-31"
          value={typed}
          aria-invalid={isPast(typed)}
          onChange={({ target: { value } }) => {
            setTyped(value);
            if (!isPast(value)) setKeepUntil(value || undefined);
          }}
        />
        {isPast(typed) && <span className="ink violated">Choose today or a later day.</span>}
      </label>
      <p className="muted">
        {keepUntil
          ? `The case is deleted when Tracebind is first opened after ${keepUntil}.`
          : 'With no date, the case is kept until you delete it.'}
      </p>
    </div>
  );
}

export function CaseDetails(): ReactNode {
  const session = useSession();
  const { stored, mode, problem, isExporting } = session;
  const [isDeleting, setDeleting] = useState(false);
  const close = (): void => showDetails(false);
  const store = ({ currentTarget }: MouseEvent): void => {
    // The button is about to go, and the focus must stay in the dialog.
    currentTarget.closest('dialog')?.querySelector('button')?.focus();
    storeNow();
  };
  if (stored && isDeleting)
    return <ConfirmDelete id={stored.id} title={stored.about.title} prepare={discardCase} onClose={close} />;
  return (
    <Dialog
      title="Saving"
      onClose={close}
      footer={
        <>
          {stored && (
            <Button icon={Trash2} onClick={() => setDeleting(true)}>
              Delete the case
            </Button>
          )}
          <span className="grow" />
          {(problem || mode !== 'stored') && (
            <Button onClick={store}>
              {problem ? 'Try again' : mode === 'copy' ? 'Store a copy' : 'Store it now'}
            </Button>
          )}
          <Button icon={Download} variant="primary" disabled={isExporting} onClick={() => void exportCase()}>
            Export as one file
          </Button>
        </>
      }
    >
      <div className="stack case-details">
        <p className={`callout ${problem ? 'violated' : ''}`}>
          {saveState(session).sentence}
          {stored && ` Stored: ${counted(stored.about.files, 'file')}, ${formatBytes(stored.about.size)}.`}
        </p>
        {mode === 'stored' && <Retention />}
        <p className="muted">
          An exported case holds the evidence as it is, with any secrets in it, and your notes, rules,
          mappings and queries. It opens on another machine and on the command line. Keys are never stored or
          exported.
        </p>
      </div>
    </Dialog>
  );
}
