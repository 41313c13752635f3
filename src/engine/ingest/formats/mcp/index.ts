import type { Format } from '../../format';
import { cursorMcp } from './cursor';
import { claudeDesktop } from './desktop';
import { mcpHar } from './har';
import { mcpLines, mcpText } from './lines';

export const mcpFormats: readonly Format[] = [mcpLines, claudeDesktop, cursorMcp, mcpHar, mcpText];
