import { ListChecks } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { DISPOSITIONS, type Disposition } from '../../../engine/case/blank';
import type { Subject } from '../../../engine/case/casework';
import { counted } from '../../../engine/model/text';
import { useSummary } from '../../queries/case';
import { tell, tellFailure } from '../../state/alerts';
import { useView } from '../../state/view';
import { Button } from '../../widgets/Button';
import { Dialog } from '../../widgets/Dialog';
import { Segmented } from '../../widgets/Segmented';
import { AuthorField } from './NoteDialog';
import { annotationService, DISPOSITION_WORDS, dispose } from './store';

const OPTIONS = DISPOSITIONS.map((value) => ({ value, label: DISPOSITION_WORDS[value] }));

/** One disposition for every finding of the chains that pass the filter. */
export function BulkDisposition(): ReactNode {
  const [subjects, setSubjects] = useState<readonly Subject[]>();
  const [value, setValue] = useState<Disposition>('confirmed');
  if (!useSummary()?.violated) return null;
  const close = (): void => setSubjects(undefined);
  const begin = (): void => {
    const { profile, filter } = useView.getState();
    annotationService.findings(profile, filter).then(
      (found) => (found.length > 0 ? setSubjects(found) : tell('The listed chains have no findings.')),
      (error) => tellFailure('mark the findings', error),
    );
  };
  const footer = subjects && (
    <>
      <AuthorField />
      <span className="grow" />
      <Button
        variant="primary"
        onClick={() => {
          dispose(subjects, value);
          close();
        }}
      >
        Mark {counted(subjects.length, 'finding')}
      </Button>
    </>
  );
  return (
    <>
      <Button icon={ListChecks} variant="quiet" label="Mark all listed findings" onClick={begin} />
      {subjects && (
        <Dialog title="Mark all listed findings" footer={footer} onClose={close}>
          <div className="stack">
            <p>
              This sets the disposition of every finding that passes the filter. It changes no verdict, and
              can be undone.
            </p>
            <div>
              <Segmented label="New disposition" value={value} options={OPTIONS} onChange={setValue} />
            </div>
          </div>
        </Dialog>
      )}
    </>
  );
}
