import { byName } from '../../../model/arrays';
import { asText, type JsonObject } from '../../../model/json';
import { InputError } from '../../../model/limits';
import {
  type Ignored,
  type ImportedEvent,
  type JsonFormat,
  share,
  type TextFormat,
  type TextRecord,
} from '../../format';
import { withoutCollector } from './collectors';
import { httpEffect, NO_REQUEST, takeExtras } from './http';
import { plainName, stated, takeId, takeTraceparent } from './request';

/** Istio has more columns between the flags and the sizes. A custom layout may lack the five quoted ones. */
const LINE =
  /^\[(\d{4}-\d\d-\d\dT[^\]]+)\] "(\S+) (\S+) [^"]*" (\d{1,3})\b(?:.{0,1000}? \d+ \d+ [\d-]+ "?[\d-]+"? "([^"]*)" "(.{0,2000}?)" "([^"]*)" "([^"]*)" "[^"]*")?(.*)/;
/** The proxy's own messages, which share standard output with its access log. */
const OWN_MESSAGE =
  /^(?:\[\d{4}-[^\]]+\]\[\d+\]\[|\d{4}-\S+\t(?:trace|debug|info|warn|warning|error|critical)\t)/;
const OWN = "a message of the proxy's own";

const INFO = {
  carries: ['effect'],
  proves: 'That a request with this method, host and path passed the proxy, and the status that it got.',
  cannotProve:
    'What the body asked for, or which tool call sent it unless an id is shared. Status 0 or a 5xx does not show that nothing changed.',
  stateless: true,
} as const;

function otherLine({ text }: TextRecord): Ignored {
  if (OWN_MESSAGE.test(withoutCollector(text))) return OWN;
  throw new InputError('the line is not an Envoy access log entry');
}

export const envoyText: TextFormat = {
  id: 'envoy',
  title: 'Envoy access log',
  foundAt:
    'The standard output of Envoy or of an Istio sidecar, in the default layout with any further columns.',
  ...INFO,
  framing: 'text',
  detect: (lines) => share(lines, (line) => LINE.test(withoutCollector(line))),
  open: (out) => ({
    read(record): Ignored {
      const match = LINE.exec(record.text) ?? LINE.exec(withoutCollector(record.text));
      if (!match) return otherLine(record);
      const [, timestamp, method, path, status, client, agent, requestId, host, extras] = match;
      if (!stated(method)) return NO_REQUEST;
      const event = httpEffect({
        component: 'envoy',
        timestamp,
        method,
        host: stated(host),
        path: stated(path) ?? host ?? '',
        status: Number(status),
        user: undefined,
        client: stated(client),
        agent: stated(agent),
      });
      event.request_id = stated(requestId);
      takeExtras(event, extras);
      out.emit(record, event);
      return undefined;
    },
  }),
};

/** The operator chooses the keys. These are the usual ones, by `plainName`. */
const ROLES = {
  time: /^(?:starttime|timestamp|time|ts)$/,
  method: /^(?:request)?method$/,
  path: /^(?:(?:envoy)?origin(?:al)?|request)?(?:path|uri)$/,
  host: /^(?:request)?(?:authority|host)$/,
  status: /^responsecode$/,
  grpc: /^grpcstatus(?:number|code)?$/,
  client: /^forwardedfor$/,
  peer: /^downstreamremoteaddress$/,
  agent: /^useragent$/,
  traceparent: /^traceparent$/,
};
type Role = keyof typeof ROLES;

const roleOf = byName((name) =>
  (Object.keys(ROLES) as Role[]).find((role) => ROLES[role].test(plainName(name))),
);

function fieldsOf(value: JsonObject): Partial<Record<Role, string>> {
  const fields: Partial<Record<Role, string>> = {};
  for (const name in value) {
    const role = roleOf(name);
    if (role) fields[role] ??= stated(asText(value[name]));
  }
  return fields;
}

/** By name or number. A timeout or an internal error does not show that nothing changed. */
const GRPC_REFUSAL =
  /^(?:[35679]|1[126]|invalidargument|notfound|alreadyexists|permissiondenied|failedprecondition|outofrange|unimplemented|unauthenticated)$/;

/** gRPC answers 200 and states its failures apart. */
function takeGrpcStatus(event: ImportedEvent, status: string): void {
  if (/^(?:0|ok)$/i.test(status)) return;
  event.result = GRPC_REFUSAL.test(status.toLowerCase().replaceAll('_', '')) ? 'refused' : 'unknown';
  event.details = { ...event.details, grpc_status: status };
}

export const envoyJson: JsonFormat = {
  id: 'envoy-json',
  title: 'Envoy access log (JSON)',
  foundAt: 'Envoy, Istio or Envoy Gateway with a JSON format that has `response_code`, `method` and `path`.',
  ...INFO,
  framing: 'json',
  detect: (records) =>
    share(records, ({ value }) => {
      const { status, method, path } = fieldsOf(value);
      // A gateway's record of an MCP call is a tool event, and another format's to read.
      const isCall = Object.keys(value).some(
        (name) => /mcp(?!.*id$)|tool[._-]?name/i.test(name) && stated(asText(value[name])),
      );
      return status !== undefined && path !== undefined && /^[A-Z]+$/.test(method ?? '') && !isCall;
    }),
  open: (out) => ({
    stray: otherLine,
    read(record): Ignored {
      const { value } = record;
      const { time, method, path, host, status, grpc, client, peer, agent, traceparent } = fieldsOf(value);
      if (status === undefined) {
        if (value.level) return OWN;
        throw new InputError('the record has no response_code');
      }
      if (!method) return NO_REQUEST;
      const event = httpEffect({
        component: 'envoy',
        timestamp: time,
        method: method.trim().toUpperCase(),
        host,
        path: path ?? host ?? '',
        status: Number(status),
        user: undefined,
        client: client ?? peer?.replace(/:\d+$/, ''),
        agent,
      });
      if (grpc && event.result === 'applied') takeGrpcStatus(event, grpc);
      if (traceparent) takeTraceparent(event, traceparent);
      for (const name in value) {
        const text = value[name];
        if (typeof text === 'string') takeId(event, name, text);
      }
      out.emit(record, event);
      return undefined;
    },
  }),
};
