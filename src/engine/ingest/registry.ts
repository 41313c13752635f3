import type { Format, ReadOptions } from './format';
import { acsFormats } from './formats/acs';
import { agentProtocolFormats } from './formats/agents';
import { contract } from './formats/contract';
import { effectFormats } from './formats/effects';
import { mappedFormats } from './formats/mapped';
import { mcpFormats } from './formats/mcp';
import { otelFormats } from './formats/otel';
import { platformFormats } from './formats/platforms';
import { transcriptFormats } from './formats/transcripts';

/** Every format. The one that is surest of a file reads it; of two that are equally sure, the earlier. */
export function allFormats(options: ReadOptions = {}): readonly Format[] {
  return [
    contract,
    ...acsFormats,
    ...agentProtocolFormats,
    ...transcriptFormats,
    ...mcpFormats,
    ...otelFormats,
    ...platformFormats,
    ...effectFormats,
    ...mappedFormats(options),
  ];
}
