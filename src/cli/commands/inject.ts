import { type Command, InvalidArgumentError } from 'commander';
import { FAULT_INFO } from '../../engine/checks/fault-info';
import { FAULTS, type Fault } from '../../engine/model/words';
import { contractEvents, jsonLines } from '../../engine/views/events';
import { NOTHING_TO_CHANGE } from '../../lab/faults';
import { Injector } from '../../lab/inject';
import { openCase, warnOfProblems } from '../open-case';
import { type EvidenceOptions, readsEvidence } from '../options';
import { write } from '../output';
import { seedOption } from '../seed-option';

interface Options extends EvidenceOptions {
  readonly fault: readonly Fault[];
  readonly seed: number;
}

function parseFaults(value: string, earlier: readonly Fault[] = []): Fault[] {
  const names = value
    .toUpperCase()
    .split(/[\s,+]+/)
    .filter(Boolean);
  if (names.length === 0 || names.some((name) => name !== 'F0' && !Object.hasOwn(FAULT_INFO, name)))
    throw new InvalidArgumentError('The faults are F0 to F6, separated by commas.');
  return FAULTS.filter((fault) => names.includes(fault) || earlier.includes(fault));
}

export default function register(program: Command): void {
  const faults = FAULTS.map((fault) => `  ${fault}  ${FAULT_INFO[fault].injected}`);
  readsEvidence(program.command('inject'))
    .description('write the events with telemetry faults injected, in JSON Lines')
    .requiredOption('--fault <faults>', 'the faults, such as F1,F3', parseFaults)
    .addOption(seedOption('varies the new trace ids and which actions exchange ids'))
    .addHelpText('after', ['', 'Faults:', '  F0  Changes nothing.', ...faults].join('\n'))
    .action(async (files: string[], options: Options) => {
      const { evidence } = await openCase(files, options);
      warnOfProblems(evidence.table.sources);
      const { table, touched } = new Injector(evidence.table, options.seed).inject(options.fault);
      for (const fault of options.fault) {
        if (touched[fault] === 0)
          process.stderr.write(`tracebind: ${fault} changed nothing: ${NOTHING_TO_CHANGE[fault]}\n`);
      }
      await write(jsonLines(contractEvents(table)));
    });
}
