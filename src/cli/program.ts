import { Command, CommanderError } from 'commander';
import { visible } from '../engine/model/text';
import { credentialMask } from '../engine/report/redact/redactor';
import { VERSION } from '../engine/version';

const WRONG_CALL = 2;

/** An error can quote an argument or a file, and a shell's `*` makes arguments of whatever files are called. */
const printable = (message: string): string[] => credentialMask()(message).split('\n').map(visible);

const program = new Command('tracebind')
  .description(
    'Rebuilds AI-agent actions from logs, and shows where what ran differs from what was approved.',
  )
  .version(VERSION)
  .enablePositionalOptions()
  .showHelpAfterError('Run tracebind --help to see how it is used.')
  .configureOutput({ outputError: (message, write) => write(printable(message).join('\n')) })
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
    const lines = printable((error as Error).message);
    process.stderr.write(`tracebind: ${lines.join('\n  ')}\n`);
    process.exitCode = WRONG_CALL;
  }
}
