import type { Subject } from '../../../engine/case/casework';
import { chainSubject, eventSubject } from '../../../engine/case/subjects';
import { chainService } from '../../queries/services';
import { tell } from '../../state/alerts';
import { useView } from '../../state/view';
import { toggleStar, writeOn } from './store';

/** The inspected event or, failing that, the selected chain. */
async function withSelection(use: (subject: Subject) => void): Promise<void> {
  const { profile, event: eventKey, chain: chainKey } = useView.getState();
  const event = eventKey === undefined ? null : await chainService.event(profile, eventKey);
  const chain = event || chainKey === undefined ? null : await chainService.chain(profile, chainKey);
  if (event) use(eventSubject(event));
  else if (chain) use(chainSubject(chain.detail.anchor, chain.detail.title));
  else tell('Select a chain or an event first.');
}

export const starSelection = (): Promise<void> => withSelection(toggleStar);
export const annotateSelection = (): Promise<void> => withSelection(writeOn);
