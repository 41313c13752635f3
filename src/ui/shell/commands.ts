import { create } from 'zustand';
import { PROFILES } from '../../engine/model/words';
import { PROFILE_INFO } from '../../engine/profiles/info';
import type { Command } from '../features/feature';
import { FEATURES, panels } from '../features/registry';
import { chainService } from '../queries/services';
import { closeCase, useCase } from '../state/case';
import { toggleScheme } from '../state/theme';
import { selectChain, setView, useView } from '../state/view';
import { chooseFiles, chooseFolder } from './FileIntake';

export const FILTER_INPUT = 'chain-filter';

export const useOverlay = create<{ open?: 'palette' | 'keys' }>(() => ({}));

let stepping = Promise.resolve();

/** Moves the selection along the list. Steps wait their turn, so that none is lost when a key is held. */
export function stepSelection(by: number): void {
  const step = async (): Promise<void> => {
    const { profile, filter, chain } = useView.getState();
    const position = chain === undefined ? -1 : await chainService.position(profile, filter, chain);
    const next = position < 0 ? 0 : Math.max(0, position + by);
    const { rows } = await chainService.page(profile, filter, next, next + 1);
    if (rows.length > 0) selectChain(rows[0].id);
  };
  stepping = stepping.then(step, step);
}

/** Each press clears one thing, the nearest first. */
function clearOne(): void {
  const { event, record, filter } = useView.getState();
  if (event || record) setView({ event: undefined, record: undefined });
  else if (Object.values(filter).some(Boolean)) setView({ filter: {} });
  else selectChain(undefined);
}

export function allCommands(): Command[] {
  return [
    { title: 'Next chain', key: 'j', run: () => stepSelection(1) },
    { title: 'Previous chain', key: 'k', run: () => stepSelection(-1) },
    { title: 'Filter the chains', key: '/', run: () => document.getElementById(FILTER_INPUT)?.focus() },
    { title: 'Close the inspector, then clear the filter, then the selection', key: 'Escape', run: clearOne },
    ...PROFILES.map((profile) => ({
      title: `Profile ${PROFILE_INFO[profile].label}: ${PROFILE_INFO[profile].name}`,
      key: profile === 'auto' ? 'a' : profile[1],
      run: () => setView({ profile }),
    })),
    ...FEATURES.flatMap(({ commands = [] }) => commands),
    ...panels('tabs').map(({ id, title }) => ({ title: `Go to ${title}`, run: () => setView({ tab: id }) })),
    ...panels('drawers').map(({ id, title }) => ({
      title: `Show ${title}`,
      run: () => setView({ drawer: id }),
    })),
    ...panels('screens').map(({ id, title }) => ({
      title: `Go to ${title}`,
      anywhere: true,
      run: () => setView({ screen: id }),
    })),
    { title: 'Add files', key: 'o', anywhere: true, run: chooseFiles },
    { title: 'Add a folder', anywhere: true, run: chooseFolder },
    { title: 'Close the case', run: () => void closeCase() },
    { title: 'Switch between light and dark', anywhere: true, run: toggleScheme },
    { title: 'Commands', key: 'Mod+k', anywhere: true, run: () => useOverlay.setState({ open: 'palette' }) },
    {
      title: 'Keyboard shortcuts',
      key: '?',
      anywhere: true,
      run: () => useOverlay.setState({ open: 'keys' }),
    },
  ];
}

/** The commands that make sense on the screen that is showing. */
export function currentCommands(): Command[] {
  const isAtWorkbench = useCase.getState().isOpen && useView.getState().screen === undefined;
  return allCommands().filter(({ anywhere }) => anywhere || isAtWorkbench);
}
