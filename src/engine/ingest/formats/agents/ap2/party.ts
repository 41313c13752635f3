import { asObject, asText } from '../../../../model/json';
import { ownerOfHost } from '../../../../model/text';

export interface Party {
  readonly id?: string;
  readonly name?: string;
}

/** A merchant or a payee, given as a name or as an object. */
export function partyOf(value: unknown): Party | undefined {
  const { id, name = value } = asObject(value);
  const party = { id: asText(id), name: asText(name) };
  return party.id || party.name ? party : undefined;
}

const IDENTIFIER = /^(?:https?:\/\/|did:|urn:)/;
const AGENT_LABEL = /^(?=.*agent)[\w-]*$/;

const plain = (name: string): string => name.normalize('NFC').trim().toLowerCase().replace(/\s+/g, ' ');
/** A sign such as the Kelvin sign, which only folding makes a letter. */
const hasTwin = (name: string): boolean => [...name].some((sign) => sign.normalize('NFC') !== sign);
const letters = (name: string): string => name.replace(/[^\p{L}\p{N}]/gu, '');

/** Whether `label` may be how a machine calls the party whose display name is `name`. */
function mayStandFor(label: string, name: string): boolean {
  if (IDENTIFIER.test(label)) return !IDENTIFIER.test(name);
  if (AGENT_LABEL.test(label))
    return (
      !AGENT_LABEL.test(name) && ['merchant', letters(name)].some((stem) => letters(label).startsWith(stem))
    );
  const owner = ownerOfHost(label);
  return !name.includes('.') && !label.includes(' ') && letters(owner) === letters(name);
}

/**
 * Parties compare by id if both have one. Undefined if they have nothing in common to compare, or if the names may be
 * two spellings of one: 0.1 has a display name in the cart and a free "identifier" in the payment mandate.
 */
export function isSameParty(a: Party | undefined, b: Party | undefined): boolean | undefined {
  if (a?.id && b?.id) return a.id === b.id;
  if (!a?.name || !b?.name) return undefined;
  if (a.name === b.name) return true;
  const [one, other] = [plain(a.name), plain(b.name)];
  // The case of an address or a key matters.
  if (one === other) return IDENTIFIER.test(one) || hasTwin(a.name + b.name) ? undefined : true;
  return mayStandFor(one, other) || mayStandFor(other, one) ? undefined : false;
}

export const partyName = ({ id, name }: Party): string =>
  id && name && id !== name ? `${name} (${id})` : (name ?? id ?? '');
