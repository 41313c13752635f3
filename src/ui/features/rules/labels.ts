import type { Taxonomy } from '../../../engine/checks/threats';

export const TAXONOMY_LABELS: Record<Taxonomy, string> = {
  asi: 'OWASP ASI',
  stride: 'STRIDE',
  maestro: 'MAESTRO',
  mast: 'MAST',
};
