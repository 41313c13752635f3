import { createHash, createHmac, hkdfSync } from 'node:crypto';
import canonicalize from 'canonicalize';

/** A constructed agent and Guardian. They hash and sign with other libraries than the reader checks with. */

export const SECRET = Buffer.from(Array.from({ length: 32 }, (_, index) => 255 - index * 3));
export const SECRET_HEX = SECRET.toString('hex');

export const sha256 = (...parts) =>
  parts.reduce((hash, part) => hash.update(part), createHash('sha256')).digest('hex');

export const hmacSigner =
  (secret = SECRET, key_id = 'key-1') =>
  (text, session) => {
    const key = Buffer.from(hkdfSync('sha256', secret, '', session, 32));
    return {
      algorithm: 'HMAC-SHA256',
      value: createHmac('sha256', key).update(text).digest('base64'),
      key_id,
    };
  };

const MANDATORY = [
  'sessionStart',
  'userMessage',
  'toolCallRequest',
  'toolCallResult',
  'agentResponse',
  'sessionEnd',
];
export const methods = (hooks = MANDATORY) => hooks.map((hook) => `steps/${hook}`);

export const item = (value, provenance_id, origin, derived_from = undefined, source_id = undefined) => ({
  value,
  provenance: { provenance_id, origin, derived_from, source_id },
});

/** One session, written to `lines` in a gateway's shape. `sign: null` leaves it unsigned. */
export class AcsSession {
  head = '';
  private count = 0;

  constructor(
    readonly id = 'session-1',
    readonly options = {},
    readonly lines = [],
  ) {}

  private signed(message, name, signer) {
    const sign = signer === undefined ? hmacSigner() : signer;
    if (sign) message[name].signature = sign(canonicalize(message), this.id);
    return JSON.parse(JSON.stringify(message));
  }

  /** Returns the request id. A verdict of `null` is a timeout, after which the request is chained or not. */
  send(hook, payload = {}, verdict = {}, { chained = verdict !== null, metadata = {} } = {}) {
    const {
      sign,
      signAnswers = sign,
      agent = 'agent',
      start = Date.UTC(2026, 9, 1, 9),
      entry = {},
    } = this.options;
    const method = hook.includes('/') ? hook : `steps/${hook}`;
    const request_id = `${this.id}-request-${++this.count}`;
    const id = `rpc-${sha256(request_id).slice(0, 20)}`;
    const timestamp = new Date(start + this.lines.length * 500).toISOString();
    const params = {
      acs_version: '0.1.0',
      request_id,
      timestamp,
      metadata: { agent_id: agent, session_id: this.id, ...metadata },
      payload,
    };
    const request = this.signed({ jsonrpc: '2.0', id, method, params }, 'params', sign);
    this.lines.push({ dir: 'req', envelope: request });

    const isHello = method === 'handshake/hello';
    if (chained && !isHello) {
      const request_hash = sha256(canonicalize(request.params));
      const content = {
        entry_id: request_id,
        step_id: request_id,
        step_type: method,
        request_hash,
        timestamp,
        ...entry,
      };
      this.head = sha256(canonicalize(content), Buffer.from(this.head, 'hex'));
    }
    const usual = {
      type: 'final',
      acs_version: '0.1.0',
      request_id,
      decision: 'allow',
      chain_hash: this.head,
    };
    const result = isHello ? verdict : { ...usual, ...verdict };
    this.lines.push(
      verdict === null
        ? { dir: 'resp', envelope: null, cause: 'decision_timeout' }
        : { dir: 'resp', envelope: this.signed({ jsonrpc: '2.0', id, result }, 'result', signAnswers) },
    );
    return request_id;
  }

  open(terms = {}, offered = methods()) {
    this.send(
      'handshake/hello',
      { methods_implemented: offered },
      {
        negotiated_version: '0.1.0',
        methods_evaluated: methods(),
        timeout_config: { default_ms: 1000 },
        on_decision_failure: 'deny',
        ...terms,
      },
    );
    this.send('sessionStart', { user_identity: { user_id: this.options.user ?? 'user-1' } });
    return this;
  }

  say(text = 'Do the task', origin = 'user_input') {
    this.send('userMessage', { content: [{ type: 'text', ...item(text, 'prompt', origin) }] });
    return this;
  }

  /** Arguments are plain values, or made by `item`. */
  request(name, args, verdict = {}, more = {}) {
    const wrapped = Object.entries(args).map(([key, value]) => [key, value?.provenance ? value : { value }]);
    const payload = { tool: { name }, capability: more.capability, arguments: Object.fromEntries(wrapped) };
    return this.send('toolCallRequest', payload, verdict, more);
  }

  result(name, request_id_ref, output = { value: 'done' }, exit_status = 'success') {
    this.send('toolCallResult', { tool: { name }, request_id_ref, exit_status, outputs: [output] });
    return this;
  }

  call(name, args, verdict = {}, more = {}) {
    return this.result(name, this.request(name, args, verdict, more), more.output);
  }

  close() {
    this.send('sessionEnd', { reason: 'completed' });
    return this;
  }
}

/** The same messages as a Guardian logs them. `delay` gives the milliseconds that an answer took. */
export function asGuardianLog(lines, delay = (_line) => 5) {
  let sent = 0;
  return lines
    .filter(({ envelope }) => envelope)
    .map((line, index) => {
      const { dir, envelope } = line;
      if (dir === 'req') sent = Date.parse(envelope.params.timestamp);
      return {
        seq: index + 1,
        recorded_at: new Date(sent + (dir === 'req' ? 0 : delay(line))).toISOString(),
        direction: dir === 'req' ? 'request' : 'response',
        rpc_id: envelope.id,
        envelope,
      };
    });
}

/** How many signatures or chain links of a source are in each state, without the zeros. */
export function stateCounts(source, rule) {
  const { counts = {} } = source.notices.find((notice) => notice.rule === rule && notice.counts) ?? {};
  return Object.fromEntries(Object.entries(counts).filter(([, count]) => count > 0));
}

export const findingsOf = ({ chains }) => chains.flatMap(({ findings }) => findings);

export const leadsOf = ({ chains }, rule) =>
  chains.flatMap(({ leads }) => leads).filter((lead) => lead.rule === rule);
