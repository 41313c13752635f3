import type { JsonObject } from '../../../model/json';
import type { Location } from '../../../model/source';
import { type Exchange, idKey } from './protocol/message';
import type { McpTraffic, Route } from './protocol/traffic';

/**
 * In the 2024-11-05 transport every answer comes on one stream, which a capture lists whole, apart from the requests.
 * Its messages are held back, and each answer is released after its request.
 */
export class HeldStream {
  /** Where the answer to each id stands in the stream. */
  private readonly answers = new Map<string | undefined, number>();
  private next = 0;

  constructor(
    private readonly traffic: McpTraffic,
    private readonly route: Route,
    private readonly messages: readonly JsonObject[],
    private readonly at: Location,
  ) {
    messages.forEach(({ method, id }, index) => {
      if (method === undefined) this.answers.set(idKey(id), index);
    });
  }

  /** Releases the answer to a request, after the server's own messages that stand before it. */
  release({ method, id }: JsonObject, exchange: Exchange): void {
    const index = method === undefined || id === undefined ? undefined : this.answers.get(idKey(id));
    if (index === undefined) return;
    this.answers.delete(idKey(id));
    this.advance(index);
    this.traffic.receive(this.route, this.messages[index], { at: this.at, from: 'server', exchange });
  }

  flush(): void {
    this.advance(this.messages.length);
  }

  private advance(end: number): void {
    for (; this.next < end; this.next++) {
      const message = this.messages[this.next];
      if (message.method !== undefined)
        this.traffic.receive(this.route, message, { at: this.at, from: 'server' });
    }
  }
}
