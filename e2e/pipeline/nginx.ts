import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import which from 'which';
import { listen, type Part } from './processes';

export const NGINX = which.sync('nginx', { nothrow: true, path: `${process.env.PATH}${delimiter}/usr/sbin` });

/** Puts nginx in front of `target`. It writes `access.log` in `folder`. */
export async function startNginx(folder: string, target: string, tries = 3): Promise<Omit<Part, 'ask'>> {
  if (!NGINX) throw new Error('nginx is not installed. On Debian: apt-get install nginx-light');
  // nginx cannot pick a port itself.
  const { server, url } = await listen();
  await once(server.close(), 'close');
  const template = readFileSync(new URL('nginx.conf', import.meta.url), 'utf8');
  const config = join(folder, 'nginx.conf');
  writeFileSync(config, template.replace('@LISTEN@', new URL(url).host).replace('@TARGET@', target));

  const child = spawn(NGINX, ['-p', folder, '-c', config], {
    env: { TZ: 'UTC' },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const kill = (): boolean => child.kill();
  process.on('exit', kill);
  const exited = once(child, 'close').then(() => process.off('exit', kill));
  let said = '';
  const isUp = await new Promise<boolean>((resolve) => {
    child.stderr.on('data', (chunk) => {
      said += chunk;
      if (/start worker process \d/.test(said)) resolve(true);
    });
    exited.then(() => resolve(false));
  });
  if (!isUp && tries > 1 && said.includes('already in use')) return startNginx(folder, target, tries - 1);
  if (!isUp) throw new Error(`nginx did not start:\n${said}`);
  return {
    url,
    async stop() {
      // A graceful stop, which logs the requests that are still open.
      child.kill('SIGQUIT');
      await exited;
    },
  };
}
