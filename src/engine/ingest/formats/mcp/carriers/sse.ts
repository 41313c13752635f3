import { createParser, type EventSourceMessage } from 'eventsource-parser';

/** The events of a recorded stream. Recorders trim the final blank line, so the last event needs none. */
export function sseEvents(text: string): EventSourceMessage[] {
  const events: EventSourceMessage[] = [];
  createParser({ onEvent: (event) => events.push(event) }).feed(`${text}\n\n`);
  return events;
}
