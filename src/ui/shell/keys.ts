import type { Command } from '../features/feature';

export function isTyping({ target }: Event): boolean {
  const fields =
    'input:not([type=checkbox], [type=radio], [type=file]), textarea, select, [contenteditable], dialog';
  return target instanceof Element && target.closest(fields) !== null;
}

function keyName({ key, ctrlKey, metaKey, shiftKey }: KeyboardEvent): string {
  return ctrlKey || metaKey ? `Mod+${shiftKey ? 'Shift+' : ''}${key.toLowerCase()}` : key;
}

export function keyLabel(key: string): string {
  const label = key.replace('Escape', 'Esc').replace(/\+\w$/, (letter) => letter.toUpperCase());
  return label.replace('Mod', navigator.platform.startsWith('Mac') ? 'Cmd' : 'Ctrl');
}

/** Runs the command that a key stands for. While the analyst types, only the palette's key works. */
export function runKey(event: KeyboardEvent, commands: readonly Command[]): void {
  const name = keyName(event);
  if (event.defaultPrevented || event.altKey || (isTyping(event) && name !== 'Mod+k')) return;
  const command = commands.find(({ key }) => key === name);
  if (!command) return;
  event.preventDefault();
  command.run();
}
