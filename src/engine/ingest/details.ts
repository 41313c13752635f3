import { ensure } from '../model/arrays';
import type { Dictionary } from '../model/dictionary';
import type { JsonObject } from '../model/json';

/** The details that start with some members: by the name and the value of the next one, those that go on. */
interface Node {
  readonly next: Map<string, Map<unknown, Node>>;
  code: number | undefined;
}

const newNode = (): Node => ({ next: new Map(), code: undefined });

/** Each remembered value may hold on to the block of the file that it was cut from. */
const MOST_NODES = 4096;
const MOST_MISSES = 512;

/**
 * Stores an event's `details` as JSON. A log has few distinct ones (a status, a user agent, a database), and
 * looking their values up costs far less than writing them out again.
 */
export class DetailCodes {
  private readonly root = newNode();
  private nodes = 0;
  /** The searches that found nothing, less those that did. Where every event has details of its own, they stop. */
  private misses = 0;

  constructor(private readonly strings: Dictionary) {}

  /** The dictionary code of the `extra` column's value, or 0 if the details are empty. */
  of(details: JsonObject): number {
    const node = this.misses < MOST_MISSES ? this.find(details) : undefined;
    if (node?.code !== undefined) {
      this.misses--;
      return node.code;
    }
    this.misses++;
    const json = JSON.stringify({ details });
    const code = json === '{"details":{}}' ? 0 : this.strings.intern(json);
    if (node) node.code = code;
    return code;
  }

  private find(details: JsonObject): Node | undefined {
    let node = this.root;
    for (const name in details) {
      const value = details[name];
      if (value === undefined) continue;
      if (typeof value === 'object' && value !== null) return undefined;
      let next = node.next.get(name)?.get(value);
      if (!next) {
        if (this.nodes++ >= MOST_NODES) return undefined;
        next = newNode();
        ensure(node.next, name, () => new Map()).set(value, next);
      }
      node = next;
    }
    return node;
  }
}
