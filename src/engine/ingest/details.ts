import type { Dictionary } from '../model/dictionary';
import type { JsonObject } from '../model/json';

/** The details that start with some members: which member comes next, and its values so far. */
interface Node {
  name?: string;
  next?: Map<unknown, Node>;
  code?: number;
}

/** Each remembered value may hold on to the block of the file that it was cut from. */
const MOST_NODES = 4096;

/**
 * Stores an event's `details` as JSON. A log has few distinct ones (a status, a user agent, a database), and
 * looking their values up costs far less than writing them out again.
 */
export class DetailCodes {
  private readonly root: Node = {};
  private nodes = 0;

  constructor(private readonly strings: Dictionary) {}

  /** The dictionary code of the `extra` column's value, or 0 if the details are empty. */
  of(details: JsonObject): number {
    const node = this.find(details);
    if (node?.code !== undefined) return node.code;
    const json = JSON.stringify({ details });
    const code = json === '{"details":{}}' ? 0 : this.strings.intern(json);
    if (node) node.code = code;
    return code;
  }

  private find(details: JsonObject): Node | undefined {
    let node = this.root;
    for (const name in details) {
      const value = details[name];
      node.name ??= name;
      if (node.name !== name || (typeof value === 'object' && value !== null)) return undefined;
      node.next ??= new Map();
      let next = node.next.get(value);
      if (!next) {
        if (this.nodes++ >= MOST_NODES) return undefined;
        next = {};
        node.next.set(value, next);
      }
      node = next;
    }
    return node;
  }
}
