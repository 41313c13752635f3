import { asArray, asObject, asText, isObject, type JsonObject, tryParseJson } from '../../../../model/json';
import { InputError } from '../../../../model/limits';
import { parseTime } from '../../../../model/time';
import { decodeUtf8 } from '../../../bytes';
import type { JsonRecord } from '../../../format';
import { sseEvents } from './sse';

export const HAR_ENTRIES = 'log.entries';

/** One JSON value of a body, with the id of the stream event that held it. */
export interface BodyItem {
  readonly value: unknown;
  readonly eventId?: string;
}

/** A request or a response of a HAR entry. */
export class HttpMessage {
  private byName: Map<string, string> | undefined;
  private parsed: BodyItem[] | undefined;

  constructor(
    private readonly headerList: unknown,
    private readonly content: JsonObject,
    /** Chrome saves the events of a stream beside the response, whose body may then be empty. */
    private readonly streamed?: unknown,
  ) {}

  /** By lower-case name. They hold live credentials, so copy none into an event unseen. */
  get headers(): ReadonlyMap<string, string> {
    if (!this.byName) {
      this.byName = new Map();
      for (const { name, value } of asArray(this.headerList).map(asObject))
        if (typeof name === 'string' && typeof value === 'string') this.byName.set(name.toLowerCase(), value);
    }
    return this.byName;
  }

  /** Empty if the body was not saved or is not text. */
  text(): string {
    const { text, encoding } = this.content;
    if (typeof text !== 'string' || text === '') return asArray(this.streamed).map(eventText).join('');
    return encoding === 'base64' ? (decodeBase64(text) ?? '') : text;
  }

  /** The values of a JSON body or an event stream. A batch gives one item for each member. */
  items(): readonly BodyItem[] {
    this.parsed ??= this.parse();
    return this.parsed;
  }

  private parse(): BodyItem[] {
    const text = this.text();
    if (/^\s*[[{]/.test(text)) return members(text);
    return /^data:/m.test(text) ? sseEvents(text).flatMap(({ data, id }) => members(data, id)) : [];
  }
}

function eventText(event: unknown): string {
  const { eventName, eventId, data } = asObject(event);
  if (typeof data !== 'string') return '';
  const id = asText(eventId) ? `id: ${eventId}\n` : '';
  return `event: ${asText(eventName) ?? 'message'}\n${id}data: ${data.replaceAll('\n', '\ndata: ')}\n\n`;
}

function members(text: string, eventId?: string): BodyItem[] {
  const parsed = text === '' ? undefined : tryParseJson(text);
  if (parsed === undefined) return [];
  return Array.isArray(parsed)
    ? parsed.map((value, index) => ({ value, eventId: eventId && `${eventId} ${index}` }))
    : [{ value: parsed, eventId }];
}

/** The text that base64 stands for, or undefined if it is not base64 of UTF-8. */
export function decodeBase64(text: string): string | undefined {
  try {
    return decodeUtf8(Uint8Array.fromBase64(text, { lastChunkHandling: 'strict' }));
  } catch {
    return undefined;
  }
}

export interface HarEntry {
  readonly method: string;
  readonly url: string;
  /** 0 if no response came. */
  readonly status: number;
  readonly startedAt: string | undefined;
  /** When the whole response had arrived, in epoch milliseconds. The events of a stream have no times of their own. */
  readonly endedAt: number | undefined;
  readonly request: HttpMessage;
  readonly response: HttpMessage;
}

export function isHarEntry({ path, value }: JsonRecord): boolean {
  return path === HAR_ENTRIES && isObject(value.request) && typeof value.request.url === 'string';
}

export function harEntry(record: JsonRecord): HarEntry {
  if (!isHarEntry(record)) throw new InputError('the record is not a HAR entry with a request');
  const { startedDateTime, time } = record.value;
  const [request, response] = [asObject(record.value.request), asObject(record.value.response)];
  const startedAt = asText(startedDateTime);
  const start = startedAt === undefined ? undefined : parseTime(startedAt);
  const isTimed = start && typeof time === 'number' && time >= 0 && time < 1e10;
  return {
    method: String(asText(request.method)).toUpperCase(),
    url: request.url as string,
    status: Number(asText(response.status)) || 0,
    startedAt,
    endedAt: isTimed ? start.ms + Math.round(time) : undefined,
    request: new HttpMessage(request.headers, asObject(request.postData)),
    response: new HttpMessage(
      response.headers,
      asObject(response.content),
      record.value._eventSourceMessages,
    ),
  };
}
