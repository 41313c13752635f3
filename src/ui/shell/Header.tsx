import { ArrowLeft, Command, FilePlus2, Moon, Sun } from 'lucide-react';
import type { ReactNode } from 'react';
import { PROFILES } from '../../engine/model/words';
import { PROFILE_INFO } from '../../engine/profiles/info';
import { statusLine } from '../../engine/views/status';
import { panels } from '../features/registry';
import { Slot } from '../features/Slot';
import { useSummary } from '../queries/case';
import { useCase } from '../state/case';
import { toggleScheme, useScheme } from '../state/theme';
import { setView, useView } from '../state/view';
import { Button } from '../widgets/Button';
import { Segmented } from '../widgets/Segmented';
import { useOverlay } from './commands';
import { chooseFiles } from './FileIntake';

const PROFILE_OPTIONS = PROFILES.map((value) => {
  const { label, name, linksBy } = PROFILE_INFO[value];
  return { value, label, hint: `${label}, ${name}. ${linksBy}` };
});

function CaseControls(): ReactNode {
  const profile = useView((view) => view.profile);
  const summary = useSummary();
  return (
    <>
      <Slot name="caseTitle" />
      <span className="truncate status-line">
        {summary && <span role="status">{statusLine(summary)}</span>}
      </span>
      <Segmented
        label="Evidence profile"
        value={profile}
        options={PROFILE_OPTIONS}
        onChange={(profile) => setView({ profile })}
      />
      <Button icon={FilePlus2} variant="quiet" label="Add files" onClick={chooseFiles} />
      <Slot name="headerActions" />
    </>
  );
}

export function Header(): ReactNode {
  const isOpen = useCase((state) => state.isOpen);
  const screen = useView((view) => view.screen);
  const scheme = useScheme();
  return (
    <header className="header">
      <h1>
        <img src="icon.svg" alt="" width={22} height={22} />
        Tracebind
      </h1>
      {screen && (
        <Button icon={ArrowLeft} variant="quiet" onClick={() => setView({ screen: undefined })}>
          {isOpen ? 'Back to the case' : 'Back to the start'}
        </Button>
      )}
      {isOpen && !screen ? <CaseControls /> : <span className="grow" />}
      {panels('screens').map(({ id, title }) => (
        <Button key={id} variant="quiet" aria-pressed={id === screen} onClick={() => setView({ screen: id })}>
          {title}
        </Button>
      ))}
      <span className="header-tools">
        <Button
          icon={Command}
          variant="quiet"
          label="Commands and keys"
          onClick={() => useOverlay.setState({ open: 'palette' })}
        />
        <Button
          icon={scheme === 'dark' ? Sun : Moon}
          variant="quiet"
          label={scheme === 'dark' ? 'Use the light theme' : 'Use the dark theme'}
          onClick={toggleScheme}
        />
      </span>
    </header>
  );
}
