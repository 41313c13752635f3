import './shell.css';
import { type ReactNode, useEffect } from 'react';
import { once } from '../../engine/model/arrays';
import { FEATURES, panels } from '../features/registry';
import { Slot } from '../features/Slot';
import { chainService } from '../queries/services';
import { useCase } from '../state/case';
import { useView } from '../state/view';
import { Boundary } from '../widgets/Boundary';
import { lazy } from '../widgets/lazy';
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

const SIGNS_OF_USE = ['pointermove', 'keydown', 'dragenter', 'change'];

/** While the analyst looks for the files, gets ready to read and show them. */
const warmUp = once(() =>
  Promise.allSettled([
    loadWorkbench(),
    chainService.summary('auto'),
    ...FEATURES.map(({ warm }) => warm?.()),
  ]),
);

export function App(): ReactNode {
  const isOpen = useCase((state) => state.isOpen);
  const generation = useCase((state) => state.generation);
  const screenId = useView((view) => view.screen);
  const overlay = useOverlay((state) => state.open);
  const Screen = panels('screens').find(({ id }) => id === screenId)?.Component;

  useEffect(() => {
    const stop = new AbortController();
    for (const sign of SIGNS_OF_USE) addEventListener(sign, warmUp, { capture: true, signal: stop.signal });
    const onKey = (event: KeyboardEvent): void => runKey(event, currentCommands());
    addEventListener('keydown', onKey, { signal: stop.signal });
    return () => stop.abort();
  }, []);

  return (
    <div className="app">
      <Header />
      <main>
        <Boundary key={screenId}>
          {Screen ? <Screen /> : isOpen ? <Workbench key={generation} /> : <Start />}
        </Boundary>
        <FileIntake />
      </main>
      <div className="toasts">
        <ImportProgress />
        <Alerts />
      </div>
      {overlay && <Overlays open={overlay} />}
      <Slot name="background" />
    </div>
  );
}
