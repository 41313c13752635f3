import { createRequire } from 'node:module';
import react from '@vitejs/plugin-react';
import type { Plugin, Rolldown, UserConfig } from 'vite';
import { VitePWA } from 'vite-plugin-pwa';
import { defineConfig } from 'vitest/config';
import manifest from './package.json' with { type: 'json' };

/** No request can leave the origin. Workers start from blobs, so that the policy governs them too. */
const POLICY = [
  "default-src 'none'",
  "script-src 'self' 'wasm-unsafe-eval'",
  "worker-src 'self' blob:",
  "connect-src 'self'",
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data: blob:",
  "font-src 'self'",
  "manifest-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
].join('; ');

/** Only in a build: the development server needs inline scripts and a socket. */
const contentSecurityPolicy: Plugin = {
  name: 'content-security-policy',
  apply: 'build',
  transformIndexHtml: () => [
    {
      tag: 'meta',
      attrs: { 'http-equiv': 'Content-Security-Policy', content: POLICY },
      injectTo: 'head-prepend',
    },
  ],
};

/** By file of hyparquet: a statement, and what must hold after it. Writers pad a page's last run, by far less than this. */
const PARQUET_CHECKS: Record<string, [after: string, condition: string]> = {
  'encoding.js': [
    'const header = readVarInt(reader)',
    'reader.offset >= 0 && (header >>> 1) * (header & 1 ? 8 : 1) <= output.length - seen + 65536',
  ],
  'column.js': [
    'const header = parquetHeader(reader)',
    `header.compressed_page_size >= 0 && header.uncompressed_page_size < 2 ** 30 &&
      (header.data_page_header ?? header.data_page_header_v2 ?? header.dictionary_page_header)?.num_values < 2 ** 25`,
  ],
};

/** hyparquet trusts the lengths in a page, so one damaged byte can keep it busy for ever. */
const checkedParquet = (): Plugin => ({
  name: 'checked-parquet',
  transform(code, id) {
    const [after, condition] = PARQUET_CHECKS[/hyparquet\/src\/([\w.]+)/.exec(id)?.[1] ?? ''] ?? [];
    if (!after) return undefined;
    if (!code.includes(after)) this.error('hyparquet has changed: see whether it still needs this check');
    const check = `if (!(${condition})) throw new Error('a page states an impossible length')`;
    return { code: code.replace(after, () => `${after}; ${check}`), map: null };
  },
});

const LICENCES = { fileName: 'third-party-licences.md' };

/** The modules that only workers hold. The service worker is built last, so its one library is named here. */
const workerModules = [createRequire(import.meta.url).resolve('workbox-precaching')];

const noteWorkerModules: Plugin = {
  name: 'note-worker-modules',
  renderChunk: (_code, { moduleIds }) => void workerModules.push(...moduleIds),
};

/** Vite writes licences for the page's chunks alone, so it is shown the workers' modules as one more chunk. */
const workerLicences: Plugin = {
  name: 'worker-licences',
  apply: 'build',
  configResolved({ plugins }) {
    const plugin = plugins.find(({ name }) => name === 'vite:license') as Plugin;
    const write = plugin.generateBundle as Rolldown.FunctionPluginHooks['generateBundle'];
    plugin.generateBundle = function (options, bundle, isWrite) {
      const workers = { type: 'chunk', moduleIds: workerModules } as Rolldown.OutputChunk;
      return write.call(this, options, { ...bundle, workers }, isWrite);
    };
  },
};

const offline = VitePWA({
  strategies: 'injectManifest',
  srcDir: 'src/ui/offline',
  filename: 'service-worker.ts',
  injectRegister: false,
  includeManifestIcons: false,
  injectManifest: {
    rollupFormat: 'iife',
    globPatterns: ['**/*'],
    // The plugin lists the manifest itself.
    globIgnores: ['manifest.webmanifest'],
    // Room for DuckDB.
    maximumFileSizeToCacheInBytes: 64 * 1024 * 1024,
  },
  manifest: {
    name: 'Tracebind',
    short_name: 'Tracebind',
    description: manifest.description,
    theme_color: '#2457c5',
    background_color: '#f5f6f8',
    icons: [
      { src: 'icon-192.png', sizes: '192x192', type: 'image/png' },
      { src: 'icon-512.png', sizes: '512x512', type: 'image/png' },
      { src: 'icon-maskable.png', sizes: '512x512', type: 'image/png', purpose: 'maskable' },
    ],
  },
});

const site: UserConfig = {
  base: './',
  plugins: [react(), contentSecurityPolicy, workerLicences, offline, checkedParquet()],
  worker: { format: 'es', plugins: () => [noteWorkerModules, checkedParquet()] },
  build: {
    target: ['chrome140', 'firefox133', 'safari18.2'],
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 1024,
    reportCompressedSize: false,
    license: LICENCES,
  },
};

/** Bundled whole, so that the installed package has no dependencies. */
const commandLine: UserConfig = {
  publicDir: false,
  plugins: [checkedParquet()],
  ssr: { noExternal: true },
  build: {
    ssr: true,
    target: 'node26',
    outDir: 'dist-cli',
    license: LICENCES,
    reportCompressedSize: false,
    rolldownOptions: {
      input: {
        tracebind: 'src/cli/main.ts',
        parser: 'src/cli/parser-thread.ts',
        hasher: 'src/cli/hasher-thread.ts',
      },
      output: {
        chunkFileNames: '[name]-[hash].js',
        banner: ({ name }) => (name === 'tracebind' ? '#!/usr/bin/env node' : ''),
      },
    },
  },
};

export default defineConfig(({ isSsrBuild }) => ({
  ...(isSsrBuild ? commandLine : site),
  define: { __VERSION__: JSON.stringify(manifest.version) },
  test: {
    globalSetup: 'e2e/support/scratch-space.ts',
    server: { deps: { inline: ['hyparquet'] } },
    include: ['src/**/*.test.ts', 'e2e/**/*.test.ts'],
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
}));
