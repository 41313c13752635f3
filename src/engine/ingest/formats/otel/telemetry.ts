import { type Ignored, NOT_OWNED, type Output } from '../../format';
import { eventName, productOf } from './agent-events';
import { Sessions } from './sessions';
import type { LogRecord } from './span';
import { Traces } from './traces';

/** The one interpreter behind every envelope: spans and log records go in, and events come out when the file ends. */
export class Telemetry {
  readonly traces: Traces;
  private readonly sessions: Sessions;

  constructor(
    private readonly out: Output,
    formatId: string,
  ) {
    this.traces = new Traces(out, formatId);
    this.sessions = new Sessions(out, formatId);
  }

  log(log: LogRecord): Ignored {
    const product = productOf(log);
    if (product) return this.sessions.add(log, product);
    if (!this.out.owns(log.traceId)) return NOT_OWNED;
    return this.traces.addMessage(eventName(log), log) ? undefined : 'a log record of no known agent';
  }

  finish(): void {
    const found = [this.traces.finish(), this.sessions.finish()];
    if (found.includes(true)) return;
    this.out.notice({
      sentence:
        'This file holds no agent activity: no span or event in it is marked as that of an agent, a model or a tool.',
    });
  }
}
