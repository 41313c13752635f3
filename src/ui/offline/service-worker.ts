import { addPlugins, type PrecacheEntry, precacheAndRoute } from 'workbox-precaching';

declare const self: EventTarget & {
  readonly __WB_MANIFEST: PrecacheEntry[];
  readonly clients: { claim(): Promise<void> };
};

// If this and DuckDB fetch the WebAssembly through the browser's cache at once, Chromium fails DuckDB's fetch.
addPlugins([
  {
    requestWillFetch: async ({ request }) =>
      request.url.endsWith('.wasm') ? new Request(request, { cache: 'no-store' }) : request,
  },
]);

// Only the files of the build are kept. Evidence from the local server is not among them, and passes by untouched.
precacheAndRoute(self.__WB_MANIFEST, { ignoreURLParametersMatching: [/./] });

// The first version takes over the open tab. A later one never calls `skipWaiting`: it starts, and drops the old
// files, only when no tab is left that may still ask for them.
self.addEventListener('activate', (event) =>
  (event as Event & { waitUntil(work: Promise<void>): void }).waitUntil(self.clients.claim()),
);
