import { BLANK_CASEWORK } from '../../engine/case/blank';
import type { Input } from '../../engine/ingest/bytes';
import { CLUTTER } from '../../engine/ingest/clutter';
import type { Summary } from '../../engine/views/summary';
import type { Panel } from '../features/feature';
import { FEATURES, panels } from '../features/registry';
import { chainService } from '../queries/services';
import { tell, tellFailure } from '../state/alerts';
import { addEvidence, useCase } from '../state/case';
import { loadCasework } from '../state/casework';
import { setView, useView } from '../state/view';
import { type Sample, useSample } from './samples';

function firstPanel(kind: 'tabs' | 'drawers', summary: Summary): Panel | undefined {
  return panels(kind).find(({ opensFirst }) => opensFirst?.(summary));
}

/** Opens a case on its most serious chain, and brings up the sources if some could not be read. */
export async function showFindings(isNewCase: boolean): Promise<void> {
  const { profile } = useView.getState();
  const [summary, { rows }] = await Promise.all([
    chainService.summary(profile),
    chainService.page(profile, {}, 0, 1),
  ]);
  const { chain, tab, drawer } = useView.getState();
  const keepsSelection = chain !== undefined && (await chainService.position(profile, {}, chain)) >= 0;
  setView({
    screen: undefined,
    chain: keepsSelection ? chain : rows[0]?.id,
    tab: isNewCase && !keepsSelection ? (firstPanel('tabs', summary)?.id ?? 'graph') : tab,
    drawer: firstPanel('drawers', summary)?.id ?? drawer,
  });
}

/** The one way in for files, however they came. */
export async function openInputs(given: readonly Input[], areSamples = false): Promise<void> {
  try {
    if (useCase.getState().importing) {
      tell('An import is under way. Add these files when it has finished.');
      return;
    }
    let inputs: readonly Input[] = given.filter(({ name }) => !CLUTTER.test(name));
    if (inputs.length === 0) tell('There were no files in that.');
    for (const { intercept } of FEATURES)
      if (intercept && inputs.length > 0) inputs = await intercept(inputs);
    const isNewCase = !useCase.getState().isOpen;
    if (inputs.length > 0 && (await addEvidence(inputs, areSamples))) await showFindings(isNewCase);
  } catch (error) {
    tellFailure('open the files', error);
  }
}

export function inputsOfFiles(files: Iterable<File>): Input[] {
  return [...files].map((file) => ({ name: file.webkitRelativePath || file.name, handle: file }));
}

async function* walk(entry: FileSystemEntry): AsyncGenerator<Input> {
  if (entry.isFile) {
    const handle = await new Promise<File>((resolve, reject) =>
      (entry as FileSystemFileEntry).file(resolve, reject),
    );
    yield { name: entry.fullPath.slice(1), handle };
    return;
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      reader.readEntries(resolve, reject),
    );
    if (batch.length === 0) return;
    for (const child of batch) yield* walk(child);
  }
}

let pastes = 0;

/** What was dropped or pasted: files, folders or text. The transfer is read before the first `await`, as it must be. */
export async function openTransfer(transfer: DataTransfer): Promise<void> {
  const files = inputsOfFiles(transfer.files);
  const entries = [...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  const text = transfer.getData('text/plain');
  try {
    if (entries.some((entry) => entry.isDirectory)) {
      files.length = 0;
      for (const entry of entries) for await (const input of walk(entry)) files.push(input);
    } else if (files.length === 0 && text.trim())
      files.push({ name: `pasted-${++pastes}.txt`, handle: new Blob([text]) });
  } catch (error) {
    tellFailure('read the folder', error);
    return;
  }
  await openInputs(files);
}

async function fetched(url: string): Promise<Response> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return response;
}

function fetchInputs(urls: Sample['files']): Promise<Input[]> {
  return Promise.all(urls.map(async ([name, url]) => ({ name, handle: await (await fetched(url)).blob() })));
}

export async function openSample(sample: Sample): Promise<void> {
  try {
    const inputs = await fetchInputs(sample.files);
    const { isOpen, importing } = useCase.getState();
    if (isOpen || importing) return;
    // Named before it opens, so that the title does not count as the analyst's work.
    loadCasework({ ...BLANK_CASEWORK, title: sample.title });
    useSample.setState({ sample });
    await openInputs(inputs, true);
    if (!useCase.getState().isOpen) loadCasework(BLANK_CASEWORK);
  } catch (error) {
    tellFailure('fetch the sample', error);
  }
}

/** Opens the files that `tracebind FILE...` was started with. */
export async function openServedFiles(): Promise<void> {
  const token = new URLSearchParams(location.search).get('open');
  if (!token || !/^\w+$/.test(token)) return;
  history.replaceState(history.state, '', location.pathname + location.hash);
  try {
    const names: string[] = await (await fetched(`files/${token}`)).json();
    await openInputs(await fetchInputs(names.map((name, index) => [name, `files/${token}/${index}`])));
  } catch (error) {
    tellFailure('get the files from the command line', error);
  }
}
