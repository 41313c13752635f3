import type { JsonObject } from '../../../../model/json';
import type { Output } from '../../../format';
import { A2aTraffic } from '../a2a/traffic';
import { AgentEvents } from './agents';
import { leadsOf } from './leads';
import { PaymentEvents } from './payments';
import { ToolEvents } from './tools';
import type { ChaosEvent } from './trace';

/** Emits the events of one run, which is one session. `labels` say which run it is. */
export function emitRun(
  out: Output,
  events: readonly ChaosEvent[],
  session: string,
  labels: JsonObject,
): void {
  const leads = leadsOf(events);
  const labelled: Output = {
    emit(at, event, related = []): void {
      const own = event.stage === 'tool' ? (leads.get(at.offset) ?? []) : [];
      const observations = [...(event.observations ?? []), ...own.map(({ observation }) => observation)];
      event.session_id = session;
      event.observations = observations.length > 0 ? observations : undefined;
      // The ids of MCP requests are ours, and not the trace's.
      event.details = { ...labels, ...event.details, rpc_ids: undefined };
      out.emit(at, event, [...related, ...own.map(({ cause }) => cause)]);
    },
    receipt: (at, value) => out.receipt(at, value),
    checkedReceipt: (at, event) => out.checkedReceipt(at, event),
    owns: (group) => out.owns(group),
    notice(notice): void {
      // The others count messages that the trace does not hold.
      if (notice.rule) out.notice(notice);
    },
  };
  const tools = new ToolEvents(labelled, session);
  const traffic = new A2aTraffic(labelled);
  const readers = [tools, new AgentEvents(traffic), new PaymentEvents(traffic, tools)];
  for (const event of events) {
    try {
      for (const reader of readers) reader.take(event);
    } catch (error) {
      // The record was booked before its run ended, and one odd event must not cost the others.
      out.notice({
        sentence: `The event has an unexpected shape (${(error as Error).message}).`,
        at: event.at,
      });
    }
  }
  tools.finish();
  traffic.finish(session);
}
