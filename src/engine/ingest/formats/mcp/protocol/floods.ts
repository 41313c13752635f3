import type { Location } from '../../../../model/source';
import { counted } from '../../../../model/text';
import { parseTime } from '../../../../model/time';
import type { Call } from './call';
import { type Envelope, locationOf } from './message';
import type { Server } from './server';

/** A few notifications at start-up are usual. */
const FLOOD = 10;
/** A longer pause ends a run. */
const PAUSE_MS = 10_000;

/** Counts `list_changed` notifications that come in a run, with no call and no pause between them. */
export class FloodWatch {
  private count = 0;
  private lastMs = Number.NaN;
  private firstAt: Location | undefined;

  notified(server: Server, { at, time }: Envelope): void {
    const ms = (time === undefined ? undefined : parseTime(time)?.ms) ?? Number.NaN;
    if (ms - this.lastMs > PAUSE_MS) this.close(server);
    this.lastMs = ms;
    if (this.count++ === 0) this.firstAt = locationOf(at);
  }

  /** Ends the run. `next` is the call that follows it. */
  close(server: Server, next?: Call): void {
    const { count, firstAt } = this;
    this.count = 0;
    if (count < FLOOD || !firstAt) return;
    const sent = `${server.title} sent ${counted(count, 'list_changed notification')} in a row`;
    if (!next) server.notice('mcp-list-flood', `${sent}.`, firstAt);
    next?.cite(firstAt);
    next?.lead('mcp-list-flood', `${sent} before this call.`);
  }
}
