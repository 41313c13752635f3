import type { Command } from 'commander';
import { contractEvents, jsonLines } from '../../engine/views/events';
import { openCase, warnOfProblems } from '../open-case';
import { type EvidenceOptions, readsEvidence } from '../options';
import { write } from '../output';

export default function register(program: Command): void {
  readsEvidence(program.command('convert'))
    .description('write any supported log as contract events, in JSON Lines')
    .action(async (files: string[], options: EvidenceOptions) => {
      const { table } = (await openCase(files, options)).evidence;
      warnOfProblems(table.sources);
      await write(jsonLines(contractEvents(table)));
    });
}
