import { type Command, InvalidArgumentError } from 'commander';
import { collectInputs } from '../inputs';

function parsePort(value: string): number {
  if (!/^\d{1,5}$/.test(value) || Number(value) > 65535)
    throw new InvalidArgumentError('A port is 0 to 65535.');
  return Number(value);
}

export default function register(program: Command): void {
  program
    .argument('[files...]', 'logs, folders, gzip or zip files to open in the workbench')
    .option(
      '--port <port>',
      'the port on 127.0.0.1 (default: 7391, or a free one if that is taken)',
      parsePort,
    )
    .option('--no-open', 'print the address and do not open a browser')
    .action(async (files: string[], options: { port?: number; open: boolean }) => {
      const { serve } = await import('../server');
      const url = await serve(await collectInputs(files), options.port);
      process.stdout.write(`Tracebind is at ${url}\nPress Ctrl+C to stop it.\n`);
      if (!options.open) return;
      const { default: open } = await import('open');
      // With no browser to open, the printed address still serves.
      await open(url).then(
        (child) => child.on('error', () => {}),
        () => {},
      );
    });
}
