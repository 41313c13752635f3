import type { Command } from 'commander';
import { printableJson } from '../../engine/report/json';
import { openCase, warnOfProblems } from '../open-case';
import { choice, type EvidenceOptions, readsEvidence } from '../options';
import { write } from '../output';
import { seedOption } from '../seed-option';

interface Options extends EvidenceOptions {
  readonly format: 'text' | 'json';
  readonly seed: number;
}

export default function register(program: Command): void {
  readsEvidence(program.command('drill'))
    .description('test whether the findings would survive each telemetry fault and the loss of each field')
    .addOption(choice('--format <format>', 'what to print', ['text', 'json']))
    .addOption(seedOption('varies the new trace ids and which actions exchange ids'))
    .addHelpText(
      'after',
      `
Exit codes:
  0  the evidence checks approvals and effects, and no single fault hides a finding or accuses another chain
  1  a fault makes a finding vanish, or accuses a chain that was not violated
  2  a wrong call, or no file could be read
  3  the evidence does not check approvals, no chain has an effect receipt, or there is no chain`,
    )
    .action(async (files: string[], options: Options) => {
      const { runDrill } = await import('../../lab/drill');
      const { drillText } = await import('../../lab/drill-text');
      const { withMaskedTitles } = await import('../../engine/report/redact/titles');
      const analysis = (await openCase(files, options)).analysis();
      warnOfProblems(analysis.recorded.sources);
      const drill = withMaskedTitles(analysis, await runDrill(analysis, options.seed));
      process.exitCode = drill.code;
      await write([options.format === 'json' ? `${printableJson(drill)}\n` : drillText(drill)]);
    });
}
