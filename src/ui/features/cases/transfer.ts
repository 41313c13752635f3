import { proxy } from 'comlink';
import type { Exhibit } from '../../../engine/case/manifest';
import { CASE_EXTENSION, type HeldExhibit, type WholeCase } from '../../../engine/case/saved';
import type { Input } from '../../../engine/ingest/bytes';
import { counted, quote } from '../../../engine/model/text';
import { showFindings } from '../../shell/intake';
import { tell, tellFailure } from '../../state/alerts';
import { closeCase, importSignal, useCase } from '../../state/case';
import { download } from '../../widgets/download';
import { loadCase } from './load';
import { caseService, heldExhibits, snapshot, untitled, useSession } from './session';
import { causeOf, readEvidence } from './store';

/** The stored bytes still serve when a log on disk has since grown or gone. */
function withStoredBytes(
  exhibits: readonly (Exhibit & Partial<HeldExhibit>)[],
  id: string | undefined,
): Promise<HeldExhibit[]> {
  return Promise.all(
    exhibits.map(async (exhibit) => {
      const kept = id ? await readEvidence(id, exhibit.sha256).catch(() => undefined) : undefined;
      const handle = kept?.size === exhibit.size ? kept : exhibit.handle;
      if (!handle) throw new Error(`the browser has lost ${quote(exhibit.name)}`);
      return { ...exhibit, handle };
    }),
  );
}

/** Returns whether the file was made. */
export async function exportCase(): Promise<boolean> {
  if (useSession.getState().isExporting) return false;
  const { generation } = useCase.getState();
  useSession.setState({ isExporting: true });
  try {
    const now = snapshot();
    const { stored, mode } = useSession.getState();
    const held = await heldExhibits();
    const evidence = await withStoredBytes(held ?? stored?.exhibits ?? [], stored?.id);
    const file = await caseService.writeFile({ work: now.work, evidence }, new Date().toISOString());
    const name = now.work.casework.title || untitled(evidence);
    download(
      `${
        name
          .match(/[\p{L}\p{N}]+/gu)
          ?.join('-')
          .slice(0, 60) ?? 'case'
      }${CASE_EXTENSION}`,
      file,
    );
    if (held) tell('The case was exported. The file holds all of its evidence, unmasked.');
    else
      tell(
        `Your work was exported with the ${counted(evidence.length, 'file')} that this browser had stored, unmasked. Open it, and add any other evidence again.`,
        'error',
      );
    if (generation === useCase.getState().generation && mode) useSession.setState({ safe: now });
    return true;
  } catch (error) {
    tellFailure('export the case', causeOf(error));
    return false;
  } finally {
    useSession.setState({ isExporting: false });
  }
}

async function verified({ name, handle }: Input): Promise<WholeCase | undefined> {
  const signal = importSignal();
  let bytes = 0;
  let isDone = false;
  const show = ({ size }: Pick<Exhibit, 'size'>): void => {
    if (!isDone)
      useCase.setState({
        importing: { bytes, totalBytes: handle.size, events: 0, file: `${name} to check its hashes` },
      });
    bytes += size;
  };
  show({ size: 0 });
  try {
    const cancelled = new Promise<undefined>((resolve) =>
      signal.addEventListener('abort', () => resolve(undefined)),
    );
    return await Promise.race([caseService.readFile(handle, proxy(show)), cancelled]);
  } catch (error) {
    tellFailure(`open ${quote(name)}`, error);
    return undefined;
  } finally {
    isDone = true;
    useCase.setState({ importing: undefined });
  }
}

/** Opens the case file among dropped files in place of the open case, and returns the files to add to it. */
export async function takeCaseFile(
  inputs: readonly Input[],
  zips: readonly Input[],
): Promise<readonly Input[]> {
  const areCases = await Promise.all(zips.map(({ handle }) => caseService.isFile(handle)));
  const [file, second] = zips.filter((_, index) => areCases[index]);
  if (!file) return inputs;
  if (second)
    throw new Error(`${quote(file.name)} and ${quote(second.name)} are both case files; open one at a time`);
  const whole = await verified(file);
  if (!whole) return [];
  if (useCase.getState().isOpen && !(await closeCase())) return [];
  if (!(await loadCase(whole, () => caseService.adoptHashes(whole.evidence).then(() => ({}))))) return [];
  await showFindings(true);
  tell(`The case is whole: ${counted(whole.evidence.length, 'file')} checked against SHA-256.`);
  return inputs.filter((input) => input !== file);
}
