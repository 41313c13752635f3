import { adoptHashes } from '../engine/case/case-file';
import { isEmptyFile } from '../engine/ingest/detect';
import { InputError } from '../engine/model/limits';
import type { Source } from '../engine/model/source';
import { counted, visible } from '../engine/model/text';
import { credentialMask } from '../engine/report/redact/redactor';
import { Workspace } from '../engine/workspace';
import { takeCaseFile } from './case-input';
import { archiveHost, cutOf } from './cut';
import { collectInputs, readText } from './inputs';
import { nodeHost } from './node-host';
import type { EvidenceOptions } from './options';

const LISTED_PROBLEMS = 10;

/**
 * Reads the files of a call. If none of them can be read, that is the call's error. A case file among them brings its
 * evidence and casework; the options come before what it holds.
 */
export async function openCase(
  paths: readonly string[],
  options: EvidenceOptions & { readonly output?: string },
): Promise<Workspace> {
  const cut = cutOf(options);
  const workspace = new Workspace(cut ? archiveHost : nodeHost);
  const { evidence } = workspace;
  const [mappings, keys] = await Promise.all(
    [options.mapping, options.key].map((files = []) => Promise.all(files.map(readText))),
  );
  const { saved, logs } = await takeCaseFile(await collectInputs(paths), paths, options.output);
  const { work, evidence: exhibits = [] } = saved ?? {};
  evidence.options = {
    mappings: [...mappings, ...(work?.mappings ?? [])],
    keys,
    zone: options.zone ?? work?.zone,
  };
  const start = performance.now();
  const sources = await evidence.add([...exhibits, ...logs], { cut });
  performance.measure('import', { start });
  adoptHashes(evidence, exhibits);
  const casework = work?.casework ?? workspace.casework;
  const isUnreadable = (source: Source): boolean =>
    source.error !== undefined && source.records === 0 && !isEmptyFile(source);
  if (sources.length > 0 && sources.every(isUnreadable)) throw new Error(maskedProblems(sources).join('\n'));
  const rules = options.rules === undefined ? casework.rules : await readText(options.rules);
  if (options.rules !== undefined && !rules.trim())
    throw new Error(`${options.rules}: the rules file is empty`);
  try {
    workspace.adopt({ ...casework, rules });
  } catch (error) {
    throw error instanceof InputError ? new Error(`${options.rules ?? 'rules'}:${error.message}`) : error;
  }
  if (cut && evidence.table.size === 0)
    process.stderr.write('tracebind: no event matches --since, --until and --trace\n');
  return workspace;
}

/** What could not be read, as `file:line: cause`. */
export function problemLines(sources: readonly Source[]): string[] {
  return sources
    .flatMap(({ name, error, problems, rejected }) => [
      ...(error ? [`${name}: ${error}`] : []),
      ...problems.slice(0, LISTED_PROBLEMS).map(({ line, cause }) => `${name}:${line}: ${cause}`),
      ...(rejected > LISTED_PROBLEMS
        ? [`${name}: ${counted(rejected - LISTED_PROBLEMS, 'more record')} rejected`]
        : []),
    ])
    .map(visible);
}

/** A cause or a file's name can quote a credential, and standard error ends up in CI logs. */
function maskedProblems(sources: readonly Source[]): string[] {
  const mask = credentialMask();
  return problemLines(sources).map((line) => mask(line));
}

/** For commands whose standard output is data. */
export function warnOfProblems(sources: readonly Source[]): void {
  for (const line of maskedProblems(sources)) process.stderr.write(`tracebind: ${line}\n`);
}
