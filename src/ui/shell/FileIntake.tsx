import { type ChangeEvent, type ReactNode, useEffect, useState } from 'react';
import { inputsOfFiles, openInputs, openTransfer } from './intake';
import { isTyping } from './keys';

const FILES = 'open-files';
const FOLDER = 'open-folder';

export const chooseFiles = (): void => document.getElementById(FILES)?.click();
export const chooseFolder = (): void => document.getElementById(FOLDER)?.click();

function onChosen({ target }: ChangeEvent<HTMLInputElement>): void {
  void openInputs(inputsOfFiles(target.files ?? []));
  target.value = '';
}

/** The file pickers, and the whole window as a place to drop or paste. */
export function FileIntake(): ReactNode {
  const [isOver, setOver] = useState(false);
  useEffect(() => {
    const stop = new AbortController();
    const options = { signal: stop.signal };
    const onDrag = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      setOver(event.type === 'dragover' || (event.type === 'dragleave' && event.relatedTarget !== null));
      if (event.type === 'drop') void openTransfer(event.dataTransfer);
    };
    const onPaste = (event: ClipboardEvent): void => {
      if (event.clipboardData && !isTyping(event)) void openTransfer(event.clipboardData);
    };
    for (const type of ['dragover', 'dragleave', 'drop'] as const) addEventListener(type, onDrag, options);
    document.addEventListener('paste', onPaste, options);
    return () => stop.abort();
  }, []);
  return (
    <>
      <input
        id={FILES}
        className="unseen"
        type="file"
        multiple
        tabIndex={-1}
        aria-label="Open logs"
        onChange={onChosen}
      />
      <input id={FOLDER} type="file" hidden onChange={onChosen} {...{ webkitdirectory: '' }} />
      {isOver && <div className="drop-veil">Drop to add to the case</div>}
    </>
  );
}
