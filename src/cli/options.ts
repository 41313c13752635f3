import { type Command, Option } from 'commander';
import { PROFILES } from '../engine/model/words';
import { type CutOptions, cutsEvidence } from './cut';

/** The options of every command that reads evidence. */
export interface EvidenceOptions extends CutOptions {
  readonly mapping?: readonly string[];
  readonly key?: readonly string[];
  readonly zone?: string;
  readonly rules?: string;
}

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function readsEvidence(command: Command): Command {
  return cutsEvidence(command)
    .argument('<files...>', 'logs, folders, gzip, zip or Parquet files; - reads standard input')
    .option('--mapping <file>', 'a field mapping for logs of no known format (repeatable)', collect)
    .option('--rules <file>', 'your own rules and settings')
    .option('--key <file>', 'a key for checking signatures (repeatable)', collect)
    .option('--zone <zone>', 'the time zone of logs that name none, such as Europe/Berlin or +02:00');
}

/** An option with fixed values, in any letter case. The first is the default. */
export function choice(flags: string, description: string, values: readonly string[]): Option {
  const option = new Option(flags, description).choices(values).default(values[0]);
  const check = option.parseArg;
  return option.argParser((value, previous) => check?.(value.toLowerCase(), previous));
}

export function profileOption(): Option {
  return choice('--profile <profile>', 'the evidence profile', [
    'auto',
    ...PROFILES.filter((name) => name !== 'auto'),
  ]);
}
