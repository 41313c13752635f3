import type { Format } from '../../format';

export const platformFormats: readonly Format[] = [];
