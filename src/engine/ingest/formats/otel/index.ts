import type { Format } from '../../format';

export const otelFormats: readonly Format[] = [];
