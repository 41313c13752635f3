import type { Format } from '../../format';

export const effectFormats: readonly Format[] = [];
