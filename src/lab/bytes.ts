import { type ContractEvent, isField } from '../engine/model/contract';
import { canonicalJson } from '../engine/model/json';
import type { Profile } from '../engine/model/words';
import { sees } from '../engine/profiles/mask';

const encoder = new TextEncoder();

/** The size of events as canonical JSON, with only the fields that a profile sees. */
export function canonicalBytes(events: readonly ContractEvent[], profile: Profile): number {
  let bytes = 0;
  for (const event of events) {
    const seen = Object.entries(event).filter(([name]) => isField(name) && sees(profile, name));
    bytes += encoder.encode(canonicalJson(Object.fromEntries(seen))).length;
  }
  return bytes;
}
