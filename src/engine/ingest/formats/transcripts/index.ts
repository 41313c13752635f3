import type { Format } from '../../format';

export const transcriptFormats: readonly Format[] = [];
