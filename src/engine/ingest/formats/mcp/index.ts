import type { Format } from '../../format';

export const mcpFormats: readonly Format[] = [];
