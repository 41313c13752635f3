import type { Command } from 'commander';
import { choice } from '../options';
import { write } from '../output';
import { seedOption } from '../seed-option';

const RENDERERS = { text: 'experimentText', json: 'experimentJson', csv: 'experimentCsv' } as const;

export default function register(program: Command): void {
  program
    .command('experiment')
    .description('run the 3,024 cells that compare the profiles, beside the published figures')
    .addOption(choice('--format <format>', 'what to print', Object.keys(RENDERERS)))
    .addOption(seedOption('varies the ids, the jitter and the order of the workflows'))
    .action(async ({ format, seed }: { format: keyof typeof RENDERERS; seed: number }) => {
      const { runExperiment } = await import('../../lab/experiment');
      const renderers = await import('../../lab/experiment-export');
      await write([renderers[RENDERERS[format]](runExperiment(seed))]);
    });
}
