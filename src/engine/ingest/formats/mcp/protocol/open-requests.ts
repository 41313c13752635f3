import type { JsonObject } from '../../../../model/json';
import type { Call } from './call';
import type { Envelope } from './message';
import { Unnumbered } from './unnumbered';

/** A request of the client's that awaits its answer. */
export interface Open {
  readonly method: string;
  readonly params: JsonObject;
  readonly call?: Call;
  readonly credential?: string;
}

/**
 * The open requests of a connection, by id. Where several servers write to one log, requests that overlap may have
 * one id. It then tells them apart no better than none would.
 */
export class OpenRequests {
  private readonly single = new Map<string, Open>();
  private readonly contested = new Map<string, Unnumbered<Open>>();

  /** `settle` is given each call that is ended by answers which name several. */
  constructor(private readonly settle: (call: Call) => void) {}

  has(key: string): boolean {
    return this.single.has(key) || this.contested.has(key);
  }

  /** The call that alone holds an id. */
  call(key: string): Call | undefined {
    return this.single.get(key)?.call;
  }

  add(key: string, open: Open): void {
    const first = this.single.get(key);
    // A cancelled call has given its id up, and so has a request that matters to no call.
    if (first && (first.call ? !first.call.isCancelled : open.call)) {
      const rivals = new Unnumbered<Open>(this.settle);
      rivals.add(first);
      this.contested.set(key, rivals);
      this.single.delete(key);
    }
    const rivals = this.contested.get(key);
    if (rivals) rivals.add(open);
    else this.single.set(key, open);
  }

  /** The request that an answer is for, or `shared` if it is for one of several. An HTTP status has no `message`. */
  take(key: string, message: JsonObject | undefined, envelope: Envelope): Open | 'shared' | undefined {
    const open = this.single.get(key);
    if (open) {
      this.single.delete(key);
      return open;
    }
    const rivals = this.contested.get(key);
    const taken = rivals?.takeOwn(envelope) ?? (message && rivals?.take(message, envelope));
    if (!rivals?.isWaiting) this.contested.delete(key);
    return taken;
  }
}
