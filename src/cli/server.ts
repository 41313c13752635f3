import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { pipeline } from 'node:stream/promises';
import { fileURLToPath } from 'node:url';
import sirv from 'sirv';
import { chunks, type Input } from '../engine/ingest/bytes';
import { openHandle } from './file-bytes';

/** Saved cases belong to an origin, so the port stays the same from run to run where it can. */
const USUAL_PORT = 7391;
const SITE = '../dist';

function refuse(response: ServerResponse, status: number): void {
  response
    .writeHead(status, { 'content-type': 'text/plain' })
    .end(status === 403 ? 'Forbidden\n' : 'Not found\n');
}

/** `files/<token>` lists the named files, and `files/<token>/<index>` is one of them. No request names a path. */
function sendFile(inputs: readonly Input[], index: string | undefined, response: ServerResponse): void {
  response.setHeader('cache-control', 'no-store');
  if (index === undefined) {
    response
      .writeHead(200, { 'content-type': 'application/json' })
      .end(JSON.stringify(inputs.map(({ name }) => name)));
    return;
  }
  const input = /^\d+$/.test(index) ? inputs[Number(index)] : undefined;
  if (!input) {
    refuse(response, 404);
    return;
  }
  response.writeHead(200, {
    'content-type': 'application/octet-stream',
    'content-length': input.handle.size,
  });
  pipeline(chunks(openHandle(input.handle)), response).catch(() => response.destroy());
}

async function listen(server: Server, port: number): Promise<number> {
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return (server.address() as AddressInfo).port;
}

/** Serves the workbench on loopback, and returns its address. The files go only to a page that has the token in it. */
export async function serve(inputs: readonly Input[], wantedPort?: number): Promise<string> {
  const token = randomBytes(16).toString('hex');
  const site = sirv(fileURLToPath(new URL(SITE, import.meta.url)), { etag: true });
  const server = createServer((request: IncomingMessage, response) => {
    response.setHeader('x-content-type-options', 'nosniff');
    response.setHeader('cross-origin-resource-policy', 'same-origin');
    response.setHeader('x-frame-options', 'DENY');
    // The next run on this port may be of another version.
    response.setHeader('cache-control', 'no-cache');
    const { host = '', origin = `http://${host}`, 'sec-fetch-site': from = 'same-origin' } = request.headers;
    const [, folder, given, index] = (request.url ?? '').split('/');
    // Another host name means that a foreign site has pointed its own name at this machine.
    if (
      !/^(?:127\.0\.0\.1|localhost)(?::\d+)?$/.test(host) ||
      !['GET', 'HEAD'].includes(request.method ?? '')
    ) {
      refuse(response, 403);
    } else if (folder !== 'files') site(request, response, () => refuse(response, 404));
    else if (given === token && from === 'same-origin' && origin === `http://${host}`)
      sendFile(inputs, index, response);
    else refuse(response, 403);
  });

  const port = await listen(server, wantedPort ?? USUAL_PORT).catch((error) => {
    if (wantedPort !== undefined) throw new Error(`cannot listen on port ${wantedPort}: ${error.code}`);
    process.stderr.write(
      `tracebind: port ${USUAL_PORT} is taken; cases saved on it will not be listed on another\n`,
    );
    return listen(server, 0);
  });
  return `http://127.0.0.1:${port}/${inputs.length > 0 ? `?open=${token}` : ''}`;
}
