import { type Command, Option } from 'commander';
import { readHead } from '../../engine/ingest/formats/mapped/sample';
import { mappingText } from '../../engine/ingest/formats/mapped/schema';
import { SHIPPED_MAPPINGS } from '../../engine/ingest/formats/mapped/shipped';
import { nameFor, suggestMapping } from '../../engine/ingest/formats/mapped/suggest';
import { unpack } from '../../engine/ingest/unpack';
import { visible } from '../../engine/model/text';
import { collectInputs } from '../inputs';
import { nodeHost } from '../node-host';
import { write } from '../output';

async function suggestFor(path: string): Promise<string> {
  const inputs = await collectInputs([path]);
  const files = inputs.length === 1 ? await unpack(inputs[0], nodeHost) : [];
  if (files.length !== 1) throw new Error(`${path}: give one log file`);
  const [{ name, content, error }] = files;
  if (error) throw new Error(`${name}: ${error}`);
  const text = mappingText(suggestMapping(await readHead(nodeHost.open(content)), nameFor(name)));
  // Column names come from the log, and a terminal must not obey them. Escaped, they are the same JSON.
  return text.replace(/[^\n -~]/g, (unit) =>
    visible(unit) === unit ? unit : `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

export default function register(program: Command): void {
  program
    .command('map')
    .description('suggest a field mapping for a log of no known format, to edit and pass to --mapping')
    .argument('[file]', 'a CSV, TSV, JSON or key=value log; - reads standard input')
    .addOption(
      new Option('--shipped <name>', 'print a shipped mapping to start from').choices(
        SHIPPED_MAPPINGS.map(({ name }) => name),
      ),
    )
    .action(async (file: string | undefined, options: { shipped?: string }) => {
      const shipped = SHIPPED_MAPPINGS.find(({ name }) => name === options.shipped);
      if (shipped && !file) await write([mappingText(shipped)]);
      else if (file && !shipped) await write([await suggestFor(file)]);
      else throw new Error('give either a log file or --shipped');
    });
}
