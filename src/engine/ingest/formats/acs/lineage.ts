import { asArray, asText, isObject, type JsonObject } from '../../../model/json';
import type { Location } from '../../../model/source';
import { clip } from '../../../model/text';
import type { Step } from './step';

/** A field of a payload that says where its value came from. */
export interface Datum {
  readonly id: string;
  readonly field: string;
  readonly origin?: string;
  readonly source?: string;
  readonly from: readonly string[];
  readonly excerpt?: string;
}

/** A value that a call's arguments derive from, as the call's event keeps it under `details.lineage`. */
export interface LineageNode extends Partial<Datum> {
  readonly id: string;
  /** The hook that carried it. Absent if the log does not hold it. */
  readonly hook?: string;
  /** It is one of the call's own arguments. */
  readonly isArgument?: true;
  /** The verdict names it as a reason. */
  readonly isCited?: true;
  /** The index of its record among the event's related records. */
  readonly record?: number;
}

/** In a long session every value may derive from all before it, so a call keeps only its nearest sources. */
export const MOST_NODES = 24;
const EXCERPT_CHARS = 60;
const MOST_DEPTH = 3;

/** The fields of a payload that carry provenance. A value is data, and is never searched for more. */
export function provenanceIn(payload: JsonObject): Datum[] | undefined {
  let found: Datum[] | undefined;
  const visit = (holder: unknown, field: string, depth: number): void => {
    if (Array.isArray(holder)) for (const item of holder) visit(item, field, depth + 1);
    if (!isObject(holder) || depth > MOST_DEPTH) return;
    const stated = holder.provenance ?? holder.parser_provenance;
    const id = isObject(stated) && asText(stated.provenance_id);
    if (id) {
      const value = holder.value ?? holder.raw;
      const text = typeof value === 'string' ? value : (JSON.stringify(value) as string | undefined);
      found ??= [];
      found.push({
        id,
        field,
        origin: asText(stated.origin),
        source: asText(stated.source_id),
        from: asArray(stated.derived_from).filter((parent) => typeof parent === 'string'),
        excerpt: text && clip(text, EXCERPT_CHARS),
      });
    } else
      for (const name in holder)
        if (name !== 'value' || field === 'arguments') visit(holder[name], name, depth + 1);
  };
  visit(payload, 'payload', 0);
  // The copy has no spare room, which counts as every step is held until the file ends.
  return found?.slice();
}

/** The provenance of one session, whose ids are its own. */
export class Lineage {
  private readonly known = new Map<string, { datum: Datum; step: Step }>();

  constructor(steps: readonly Step[]) {
    for (const step of steps) {
      for (const datum of step.data ?? [])
        if (!this.known.has(datum.id)) this.known.set(datum.id, { datum, step });
    }
  }

  /** A call's arguments and what they derive from, nearest first. Adds the records behind them to `related`. */
  of(
    call: Step,
    cited: readonly unknown[],
    related: Location[],
  ): { nodes: LineageNode[]; isCut: boolean } | undefined {
    if (!call.data) return undefined;
    const nodes: LineageNode[] = [];
    const isCited = (id: string): true | undefined => cited.includes(id) || undefined;
    const queue = new Set<string>();
    const own = new Set(call.data.map(({ id }) => id));
    const add = (datum: Datum, hook: string, record?: number): void => {
      const { id, field, origin, source, excerpt } = datum;
      const isArgument = record === undefined || undefined;
      const from = datum.from.slice(0, MOST_NODES);
      nodes.push({
        id,
        field,
        origin,
        source,
        from,
        excerpt,
        hook,
        isArgument,
        isCited: isCited(id),
        record,
      });
      for (const parent of from) if (!own.has(parent)) queue.add(parent);
    };
    for (const datum of call.data.slice(0, MOST_NODES)) add(datum, call.method);
    for (const id of queue) {
      if (nodes.length >= MOST_NODES) return { nodes, isCut: true };
      const found = this.known.get(id);
      if (!found) nodes.push({ id, isCited: isCited(id) });
      else {
        const { at, method } = found.step;
        if (!related.includes(at)) related.push(at);
        add(found.datum, method, related.indexOf(at));
      }
    }
    return { nodes, isCut: call.data.length > MOST_NODES };
  }
}
