import type { Format } from '../../format';

export const agentProtocolFormats: readonly Format[] = [];
