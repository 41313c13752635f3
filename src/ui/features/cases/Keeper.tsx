import './cases.css';
import './autosave';
import { type ReactNode, useEffect } from 'react';
import { useCase } from '../../state/case';
import { Button } from '../../widgets/Button';
import { Dialog } from '../../widgets/Dialog';
import { CaseDetails } from './CaseDetails';
import { reopenCase } from './load';
import { deleteExpired } from './retention';
import { caseInUrl, useSession } from './session';
import { exportCase } from './transfer';

function AskToClose({ answer }: { answer: (closes: boolean) => void }): ReactNode {
  const problem = useSession((session) => session.problem);
  const isExporting = useSession((session) => session.isExporting);
  return (
    <Dialog
      title="Close the case and lose your work?"
      onClose={() => answer(false)}
      footer={
        <>
          <Button onClick={() => answer(true)}>Close without saving</Button>
          <Button data-autofocus onClick={() => answer(false)}>
            Keep it open
          </Button>
          <Button variant="primary" disabled={isExporting} onClick={async () => answer(await exportCase())}>
            Export and close
          </Button>
        </>
      }
    >
      <p>
        {problem
          ? `Your latest changes are not saved: ${problem}.`
          : 'This case is not stored in the browser.'}{' '}
        What you have added is only in this tab.
      </p>
    </Dialog>
  );
}

/** Reopens the case that the URL names, applies retention dates, and holds the dialogs of saving. */
export default function Keeper(): ReactNode {
  const answer = useSession((session) => session.answer);
  const showsDetails = useSession((session) => session.showsDetails);
  useEffect(() => {
    const id = caseInUrl();
    void deleteExpired().then(() => (id ? reopenCase(id, location.hash !== '') : undefined));
    return useCase.subscribe(({ isOpen }, before) => void (before.isOpen && !isOpen && deleteExpired()));
  }, []);
  if (answer) return <AskToClose answer={answer} />;
  return showsDetails && <CaseDetails />;
}
