import { asArray, asObject, asText, isObject, type JsonObject } from '../../../model/json';
import type { Ignored, JsonReader, Output } from '../../format';
import { placeOf } from '../otel/span';
import { ExportedSteps } from './exports';
import { type Datum, provenanceIn } from './lineage';
import { CALL, fullMethod, RESULT, SESSION_END, SESSION_START } from './step';

const FINDING = 2004;
const PROCESS = 1007;
const AUTHENTICATION = 3002;
const DISPOSITIONS = new Map<unknown, string>([
  [1, 'allow'],
  [2, 'deny'],
  [14, 'defer'],
]);

export const isAcsOcsf = (event: JsonObject): boolean =>
  'class_uid' in event && isObject(asObject(event.unmapped).acs);

function methodOf(event: JsonObject, acs: JsonObject): string {
  const stated = asText(asObject(acs.step).type);
  if (stated) return fullMethod(stated);
  const kind = Number(event.class_uid);
  if (kind === PROCESS)
    return acs.request_id_ref || acs.exit_status || event.activity_id === 2 ? RESULT : CALL;
  if (kind === AUTHENTICATION) return event.activity_id === 2 ? SESSION_END : SESSION_START;
  return asText(event.class_name) ?? `OCSF class ${kind}`;
}

/** The prose of the mapping puts provenance under `unmapped`, and the mapping file among the enrichments. */
function dataIn(event: JsonObject, acs: JsonObject): Datum[] | undefined {
  const enriched = asArray(event.enrichments)
    .map(asObject)
    .filter(({ name }) => name === 'acs_provenance_origin')
    .map(({ value, data }, index) => ({
      provenance_id: `${asText(acs.request_id)}-${index + 1}`,
      origin: value,
      ...asObject(data),
    }));
  const stated = Array.isArray(acs.provenance) ? acs.provenance : enriched;
  return provenanceIn({ 'an argument': stated.map((provenance) => ({ provenance })) });
}

/** Reads ACS's OCSF events. They are the agent's own account, so none of them is an effect. */
export function openOcsf(out: Output): JsonReader {
  const steps = new ExportedSteps();
  return {
    read(record): Ignored {
      const { value: event } = record;
      if (!isAcsOcsf(event)) return 'not an ACS event';
      const acs = asObject(asObject(event.unmapped).acs);
      const at = placeOf(record);
      const [session, request] = asText(asObject(event.metadata).correlation_uid)?.split(':') ?? [];
      const isFinding = Number(event.class_uid) === FINDING;
      const decision = acs.decision ?? (isFinding ? DISPOSITIONS.get(event.disposition_id) : undefined);
      const user = asObject(asObject(event.actor).user);
      const isAgent = user.type === 'AI Agent';
      const name =
        asObject(event.process).name ?? asObject(asObject(asArray(event.evidences)[0]).api).operation;
      steps.add(asText(acs.session_id) ?? session, isAgent ? asText(user.name ?? user.uid) : undefined, {
        at,
        checks: [],
        method: isFinding ? 'an unlogged step' : methodOf(event, acs),
        id: asText(acs.request_id) ?? request,
        timestamp: asText(event.time),
        turn: asText(asObject(acs.step).turn_id),
        principal: isAgent ? undefined : asText(user.uid),
        isOrphan: isFinding,
        data: dataIn(event, acs),
        payload: {
          tool: { name },
          capability: asObject(acs.tool).capability,
          request_id_ref: acs.request_id_ref,
          exit_status: acs.exit_status ?? (event.status_id === 2 ? 'failure' : undefined),
        },
        answer: decision ? { at, checks: [], result: { ...acs, decision } } : undefined,
      });
      return undefined;
    },
    finish: () => steps.finish('ocsf', out),
  };
}
