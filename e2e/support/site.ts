import { once } from 'node:events';
import { createServer } from 'node:http';
import { fileURLToPath } from 'node:url';
import sirv from 'sirv';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const SUB_PATH = '/some/sub-path';

/**
 * Serves the built site as a plain static host would: under a sub-path, with no special headers. The service worker
 * is withheld, so that nothing waits for its downloads, unless `offlineFrom` names a copy of the site to serve. That
 * copy may change, and the browser's own cache never answers for it.
 */
export async function serveSite({ offlineFrom = undefined } = {}) {
  const files = offlineFrom ? sirv(offlineFrom, { dev: true, etag: true }) : sirv(`${ROOT}dist`);
  const server = createServer((request, response) => {
    const isWithheld = !offlineFrom && request.url.endsWith('/service-worker.js');
    if (isWithheld || !request.url.startsWith(`${SUB_PATH}/`)) return response.writeHead(404).end();
    request.url = request.url.slice(SUB_PATH.length);
    return files(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}${SUB_PATH}/`,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
