import { Check, CircleDashed, Copy, HardDrive, type LucideIcon, TriangleAlert } from 'lucide-react';
import type { Session } from './session';

interface SaveState {
  readonly icon: LucideIcon;
  readonly word: string;
  readonly sentence: string;
}

export function saveState({ mode, problem, isSaving, stored }: Session): SaveState {
  if (problem)
    return {
      icon: TriangleAlert,
      word: 'Not saved',
      sentence: `The case is not saved: ${problem}. Export it to keep your work.`,
    };
  if (mode === 'unstored')
    return {
      icon: HardDrive,
      word: 'Not stored',
      sentence: 'Nothing of this case is stored. It is gone when you close it, unless you export it.',
    };
  if (mode === 'sample')
    return {
      icon: HardDrive,
      word: 'Sample, not stored',
      sentence: 'A sample is not stored until you add something to it.',
    };
  if (mode === 'copy')
    return {
      icon: Copy,
      word: 'Open in another tab',
      sentence: 'Another tab has this case open. Any change here is saved as a copy.',
    };
  if (!mode) return { icon: CircleDashed, word: 'Opening…', sentence: 'The case is being opened.' };
  if (isSaving || !stored)
    return { icon: CircleDashed, word: 'Saving…', sentence: 'The case is being saved in this browser.' };
  return {
    icon: Check,
    word: 'Saved',
    sentence: 'The case is saved in this browser, evidence included and unencrypted.',
  };
}
