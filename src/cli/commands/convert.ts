import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import type { Command } from 'commander';
import { contractEvents, jsonLines } from '../../engine/views/events';
import { openCase, warnOfProblems } from '../open-case';
import { choice, type EvidenceOptions, readsEvidence } from '../options';
import { write } from '../output';
import { refuseToOverwrite } from '../overwrite';

interface Options extends EvidenceOptions {
  readonly output?: string;
  readonly format?: 'jsonl' | 'parquet';
}

export default function register(program: Command): void {
  readsEvidence(program.command('convert'))
    .description('write any supported log as contract events, in JSON Lines or Parquet')
    .option('-o, --output <file>', 'where to write (default: standard output)')
    .addOption(
      choice('--format <format>', 'what to write; parquet if the output ends in .parquet, else jsonl', [
        'jsonl',
        'parquet',
      ]).default(undefined),
    )
    .action(async (files: string[], options: Options) => {
      const { output, format = /\.parquet$/i.test(output ?? '') ? 'parquet' : 'jsonl' } = options;
      if (format === 'parquet' && !output && process.stdout.isTTY)
        throw new Error('Parquet is not text; name a file with -o, or redirect the output');
      const { evidence } = await openCase(files, options);
      const { table } = evidence;
      if (output) await refuseToOverwrite(output, evidence);
      warnOfProblems(table.sources);
      if (format === 'jsonl') return write(jsonLines(contractEvents(table)), output);
      const { parquetFile } = await import('../../engine/report/parquet');
      if (output) return pipeline(parquetFile(table), createWriteStream(output));
      return pipeline(parquetFile(table), process.stdout, { end: false });
    });
}
