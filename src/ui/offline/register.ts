import { tell } from '../state/alerts';

/** Lets the first screen and the analysis worker load before the rest of the site is fetched. */
const HEAD_START_MS = 2000;

const NEW_VERSION = 'A new version of Tracebind is ready. It starts once all of its tabs have been closed.';

async function register(): Promise<void> {
  const registration = await navigator.serviceWorker.register('service-worker.js');
  const follow = (): void => {
    const isUpdate = registration.active !== null;
    const worker = registration.installing;
    worker?.addEventListener('statechange', () => {
      if (isUpdate && worker.state === 'installed') tell(NEW_VERSION);
      if (!isUpdate && worker.state === 'activated') tell('Tracebind now works offline.');
    });
  };
  if (registration.waiting && registration.active) tell(NEW_VERSION);
  if (registration.installing) follow();
  registration.addEventListener('updatefound', follow);
}

/** Has the browser keep the whole site. Where it will not, as over plain HTTP, the site still works online. */
export function keepForOffline(): void {
  setTimeout(() => register().catch(() => {}), HEAD_START_MS);
}
