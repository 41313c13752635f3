import type { Feature, Panel } from './feature';

export const FEATURES: readonly Feature[] = Object.values(
  import.meta.glob<Feature>('./*/feature.ts', { eager: true, import: 'default' }),
);

export function panels(kind: 'tabs' | 'drawers' | 'screens'): Panel[] {
  return FEATURES.flatMap((feature) => feature[kind] ?? []).sort((a, b) => a.order - b.order);
}
