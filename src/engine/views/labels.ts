import type { Analysis } from '../checks/analysis';
import { clip } from '../model/text';

export interface ChainLabel {
  readonly operation: string;
  readonly target?: string;
  readonly principal?: string;
}

/** What an action is called, from every field, so that its name stays the same when the profile changes. */
export function chainLabel({ merged, chains }: Analysis, chain: number): ChainLabel {
  const anchor = chains.anchor(chain);
  const short = (text: string | undefined): string | undefined => text && clip(text, 300);
  return {
    operation: short(
      merged.text('operation', anchor) ?? `${merged.stage(anchor)} ${merged.eventId(anchor)}`,
    ) as string,
    target: short(merged.text('target', anchor)),
    principal: short(merged.text('principal', anchor)),
  };
}

export function chainTitle(analysis: Analysis, chain: number): string {
  const { operation, target } = chainLabel(analysis, chain);
  return target ? `${operation} → ${target}` : operation;
}
