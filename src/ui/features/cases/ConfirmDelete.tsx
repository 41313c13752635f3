import type { ReactNode } from 'react';
import { quote } from '../../../engine/model/text';
import { tell } from '../../state/alerts';
import { Button } from '../../widgets/Button';
import { Dialog } from '../../widgets/Dialog';
import { causeOf, deleteCase } from './store';

interface Props {
  readonly id: string;
  readonly title: string;
  /** Lets go of the case, if this tab has it open. */
  readonly prepare?: () => Promise<void>;
  readonly onClose: () => void;
}

export function ConfirmDelete({ id, title, prepare, onClose }: Props): ReactNode {
  const remove = async (): Promise<void> => {
    onClose();
    try {
      await prepare?.();
      if (!(await deleteCase(id))) throw new Error('it is open in another tab. Close it there first');
      tell(`Deleted ${quote(title)}.`);
    } catch (error) {
      tell(`Could not delete the case: ${causeOf(error)}.`, 'error');
    }
  };
  return (
    <Dialog
      title="Delete the case?"
      onClose={onClose}
      footer={
        <>
          <Button data-autofocus onClick={onClose}>
            Keep it
          </Button>
          <Button variant="primary" onClick={() => void remove()}>
            Delete for good
          </Button>
        </>
      }
    >
      <p className="log-text">
        {quote(title)} is deleted from this browser, with its copy of the evidence and all notes. This cannot
        be undone. Your original files and exports are not touched.
      </p>
    </Dialog>
  );
}
