import type { Command } from 'commander';
import type { Profile } from '../../engine/model/words';
import { checkJson } from '../../engine/report/check-json';
import { checkJunit } from '../../engine/report/check-junit';
import { checkSarif } from '../../engine/report/check-sarif';
import { gate } from '../../engine/views/status';
import { summarise } from '../../engine/views/summary';
import { checkText } from '../check-text';
import { openCase, warnOfProblems } from '../open-case';
import { choice, type EvidenceOptions, profileOption, readsEvidence } from '../options';
import { write } from '../output';

const RENDERERS = { text: checkText, json: checkJson, sarif: checkSarif, junit: checkJunit };

interface Options extends EvidenceOptions {
  readonly profile: Profile;
  readonly format: keyof typeof RENDERERS;
}

export default function register(program: Command): void {
  readsEvidence(program.command('check'))
    .description('judge every action, for scripts and CI')
    .addOption(profileOption())
    .addOption(choice('--format <format>', 'what to print', Object.keys(RENDERERS)))
    .addHelpText(
      'after',
      `
Exit codes:
  0  every chain is verified and complete
  1  a chain is violated
  2  a wrong call, or no file could be read
  3  a chain is unverifiable or incomplete, input was rejected, or there is no chain`,
    )
    .action(async (files: string[], options: Options) => {
      const workspace = await openCase(files, options);
      // On another core, while this one judges.
      const hashing = (options.format === 'json' || options.format === 'sarif') && workspace.evidence.hash();
      const analysis = workspace.analysis(options.profile);
      if (options.profile !== 'auto' && analysis.assumptions.rules?.length) {
        throw new Error('own rules need --profile auto: P0 to P3 run only the six rules of the experiment');
      }
      await hashing;
      if (options.format !== 'text') warnOfProblems(analysis.recorded.sources);
      process.exitCode = gate(summarise(analysis)).code;
      await write(RENDERERS[options.format](analysis));
    });
}
