import type { Format } from '../../format';

export const acsFormats: readonly Format[] = [];
