import type { Linking } from './links';
import type { Scene } from './scene';

/** Ties the records of independent effect sources, which carry no call id, to the calls that caused them. */
export function tieEffects(_scene: Scene, _linking: Linking, _effects: readonly number[]): void {}
