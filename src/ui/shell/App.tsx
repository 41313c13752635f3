import './shell.css';
import { lazy, type ReactNode, Suspense, useEffect } from 'react';
import { panels } from '../features/registry';
import { Slot } from '../features/Slot';
import { chainService } from '../queries/services';
import { useCase } from '../state/case';
import { useView } from '../state/view';
import { Boundary } from '../widgets/Boundary';
import { Alerts } from './Alerts';
import { currentCommands, useOverlay } from './commands';
import { FileIntake } from './FileIntake';
import { Header } from './Header';
import { ImportProgress } from './ImportProgress';
import { runKey } from './keys';
import { Start } from './Start';

const loadWorkbench = (): Promise<typeof import('./Workbench')> => import('./Workbench');
const Workbench = lazy(loadWorkbench);
const Overlays = lazy(() => import('./Overlays'));

export function App(): ReactNode {
  const isOpen = useCase((state) => state.isOpen);
  const generation = useCase((state) => state.generation);
  const screenId = useView((view) => view.screen);
  const overlay = useOverlay((state) => state.open);
  const Screen = panels('screens').find(({ id }) => id === screenId)?.Component;

  useEffect(() => {
    // While the analyst looks for the files, get ready to read and show them.
    const warming = setTimeout(
      () => void Promise.allSettled([loadWorkbench(), chainService.summary('auto')]),
      50,
    );
    const onKey = (event: KeyboardEvent): void => runKey(event, currentCommands());
    addEventListener('keydown', onKey);
    return () => {
      clearTimeout(warming);
      removeEventListener('keydown', onKey);
    };
  }, []);

  return (
    <div className="app">
      <Header />
      <main>
        <Boundary key={screenId}>
          <Suspense>{Screen ? <Screen /> : isOpen ? <Workbench key={generation} /> : <Start />}</Suspense>
        </Boundary>
        <FileIntake />
      </main>
      <div className="toasts">
        <ImportProgress />
        <Alerts />
      </div>
      <Suspense>{overlay && <Overlays open={overlay} />}</Suspense>
      <Slot name="background" />
    </div>
  );
}
