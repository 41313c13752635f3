import type { Format } from '../../format';
import { a2aHar } from './a2a/har';
import { a2aLines, a2aText } from './a2a/lines';
import { agenticChaos } from './chaos';

export const agentProtocolFormats: readonly Format[] = [a2aLines, a2aHar, a2aText, agenticChaos];
