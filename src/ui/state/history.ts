import { PROFILES } from '../../engine/model/words';
import { BLANK_VIEW, useView, type View } from './view';

const IN_URL = ['screen', 'tab', 'drawer', 'profile', 'chain', 'event'] as const;
/** Changes to the filter that are closer together than this, as when typing or brushing, are one step of history. */
const ONE_STEP_MS = 1000;

/** The filter stays out of the URL, because it holds values from the logs. */
function toHash(view: View): string {
  const own = IN_URL.filter((name) => view[name] !== BLANK_VIEW[name]).map((name) => [name, view[name]]);
  const entries = [...own, ...Object.entries(view.params)].filter(([, value]) => value !== undefined);
  return new URLSearchParams(entries as string[][]).toString();
}

function fromHash(hash: string): View {
  const { screen, tab, drawer, profile, chain, event, ...params } = Object.fromEntries(
    new URLSearchParams(hash.slice(1)),
  );
  const known = PROFILES.find((name) => name === profile) ?? BLANK_VIEW.profile;
  return { ...BLANK_VIEW, screen, tab: tab ?? BLANK_VIEW.tab, drawer, profile: known, chain, event, params };
}

/** Keeps the view and the browser's history in step. */
export function followHistory(): void {
  let isRestoring = false;
  let lastChange = Number.NEGATIVE_INFINITY;
  const restore = (): void => {
    isRestoring = true;
    lastChange = Number.NEGATIVE_INFINITY;
    useView.setState({
      ...fromHash(location.hash),
      filter: history.state?.filter ?? {},
      record: history.state?.record,
    });
    isRestoring = false;
  };
  restore();
  addEventListener('popstate', restore);
  useView.subscribe((view, before) => {
    const hash = toHash(view);
    const isSamePlace = hash === toHash(before) && view.record === before.record;
    if (isRestoring || (isSamePlace && view.filter === before.filter)) return;
    const isAdjusting = isSamePlace && performance.now() - lastChange < ONE_STEP_MS;
    const url = `${location.pathname}${location.search}${hash ? `#${hash}` : ''}`;
    history[isAdjusting ? 'replaceState' : 'pushState'](
      { filter: view.filter, record: view.record },
      '',
      url,
    );
    lastChange = isSamePlace ? performance.now() : Number.NEGATIVE_INFINITY;
  });
}
