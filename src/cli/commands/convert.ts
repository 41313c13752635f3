import { createWriteStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import type { Command } from 'commander';
import type { Evidence } from '../../engine/ingest/evidence';
import { contractEvents, jsonLines } from '../../engine/views/events';
import { openCase, warnOfProblems } from '../open-case';
import { choice, type EvidenceOptions, readsEvidence } from '../options';
import { write } from '../output';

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

/** Evidence is never written over, under whatever name the output reaches it. */
async function refuseToOverwrite(output: string, evidence: Evidence): Promise<void> {
  const target = await stat(output).catch(() => undefined);
  for (const { id, name } of target ? evidence.table.sources : []) {
    const { original } = evidence.file(id);
    const source = 'path' in original ? await stat(original.path) : undefined;
    if (source?.ino === target?.ino && source?.dev === target?.dev)
      throw new Error(`the output would overwrite ${name}, which is being read; name another file`);
  }
}
