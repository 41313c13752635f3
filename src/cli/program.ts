import { Command, CommanderError } from 'commander';
import { visible } from '../engine/model/text';
import { VERSION } from '../engine/version';

const WRONG_CALL = 2;

const program = new Command('tracebind')
  .description(
    'Rebuilds AI-agent actions from logs, and shows where what ran differs from what was approved.',
  )
  .version(VERSION)
  .enablePositionalOptions()
  .showHelpAfterError('Run tracebind --help to see how it is used.')
  .exitOverride();

/** Each file in `commands/` adds one command. */
const commands = import.meta.glob<(program: Command) => void>(['./commands/*.ts', '!./commands/*.test.ts'], {
  eager: true,
  import: 'default',
});
for (const register of Object.values(commands)) register(program);

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : WRONG_CALL;
  else {
    const lines = (error as Error).message.split('\n').map(visible);
    process.stderr.write(`tracebind: ${lines.join('\n  ')}\n`);
    process.exitCode = WRONG_CALL;
  }
}
