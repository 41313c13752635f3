import type { Format } from '../../format';
import { langfuse } from './langfuse';
import { langsmith } from './langsmith';

export const platformFormats: readonly Format[] = [langfuse, langsmith];
