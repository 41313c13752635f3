import { asArray, asObject, asText } from '../../../model/json';
import { ORIGINS, type Origin } from '../../../model/words';
import type { ImportedEvent } from '../../format';
import { asExcerpt } from './payload';
import type { Step } from './step';

const TRIGGERS = new Map<unknown, Origin>([
  ['user_message', 'user_input'],
  ['scheduled', 'system'],
  ['system', 'system'],
  ['external_event', 'external'],
  ['a2a_inbound', 'a2a_inbound'],
]);

export const asOrigin = (value: unknown): Origin | undefined => ORIGINS.find((origin) => origin === value);

export type Instruction = Pick<ImportedEvent, 'text' | 'origin' | 'source_id' | 'derived_from'>;

/** The instruction in a message or a trigger. In a sub-agent's session, the "user" is the parent agent. */
export function instructionIn(
  { method, payload, data = [] }: Step,
  isChild: boolean,
): Instruction | undefined {
  const user = isChild ? 'agent_generated' : 'user_input';
  if (method === 'steps/agentTrigger') {
    const origin = TRIGGERS.get(payload.trigger_type);
    const text = asText(asObject(payload.intent).raw) ?? asExcerpt(payload.trigger_source);
    return { text, origin: isChild && origin ? user : origin };
  }
  if (method !== 'steps/userMessage') return undefined;
  const parts = asArray(payload.content).map(asObject);
  const text = parts
    .map(({ type = 'text', value }) => (type === 'text' ? asExcerpt(value) : `[${asText(type)}]`))
    .join('\n');
  // What a person attaches to their own words is data, wherever it came from.
  const main =
    data.find(({ origin }) => origin === 'user_input') ?? (data.length < parts.length ? undefined : data[0]);
  const used = data.flatMap((datum) => (datum === main ? datum.from : (datum.source ?? datum.id)));
  return {
    text,
    origin: main ? asOrigin(main.origin) : user,
    source_id: main?.source,
    derived_from: used.length > 0 ? used : undefined,
  };
}

/** The intent that a session was opened with. It stands for the prompt until a message comes. */
export function intentIn({ payload }: Step): Instruction | undefined {
  const { raw, parser_provenance: provenance } = asObject(payload.intent);
  const { origin, source_id: source } = asObject(provenance);
  const text = asText(raw);
  return text ? { text, origin: asOrigin(origin), source_id: asText(source) } : undefined;
}
