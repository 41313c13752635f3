import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { ROOT } from './site';

export const CLI = `${ROOT}dist-cli/tracebind.js`;

/** Runs the built command line. */
export function tracebind(args, options = {}) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, ...args], {
    encoding: 'utf8',
    maxBuffer: 1 << 30,
    ...options,
  });
  return { status, stdout, stderr };
}

/** Has the command line serve the workbench on a free port. */
export async function startServer(args = [], script = CLI) {
  const child = spawn(process.execPath, [script, ...args, '--no-open', '--port', '0'], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exited = once(child, 'exit');
  const [url] = /http\S+/.exec(`${await Promise.race([once(child.stdout, 'data'), exited])}`);
  return { url, stop: () => child.kill() && exited };
}

/** Writes files into a new temporary folder, and returns it with their paths. */
export function scratch(files = {}) {
  const folder = mkdtempSync(join(process.env.SCRATCH_SPACE ?? tmpdir(), 'tracebind-'));
  const paths = Object.entries(files).map(([name, content]) => {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
    return join(folder, name);
  });
  return { folder, paths };
}
