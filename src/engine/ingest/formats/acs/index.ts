import type { JsonObject } from '../../../model/json';
import {
  type Format,
  type JsonFormat,
  type JsonReader,
  type JsonRecord,
  share,
  type TextFormat,
  type TextReader,
} from '../../format';
import { AuditReader, isAuditLine, isAuditRecord } from './audit';
import { ContextReader, isChainEntry } from './context';
import { isAcsOcsf, openOcsf } from './ocsf';
import { isAcsSpan, OTLP, openTrace } from './otel';
import { isWireRecord, WireReader } from './wire';

/** ACS rides on JSON-RPC, OTLP and OCSF, whose general readers must yield to these. */
function detector(test: (value: JsonObject) => boolean): (records: readonly JsonRecord[]) => number {
  return (records) => {
    const confidence = share(records, ({ value }) => test(value));
    return confidence && confidence + 0.09;
  };
}

const wire: JsonFormat = {
  id: 'acs',
  title: 'OWASP Agent Control Standard messages',
  foundAt:
    'A Guardian’s .acs/envelopes.jsonl, a gateway’s <session>.jsonl, a stored ServerHello, or bare JSON-RPC messages',
  carries: ['prompt', 'decision', 'tool'],
  proves:
    'What the agent asked to do, what the Guardian answered and where each argument came from; with a key, that neither was changed since.',
  cannotProve:
    'Which arguments were really used, any effect, a person’s answer to an “ask”, or what bypassed the hooks.',
  framing: 'json',
  detect: detector(isWireRecord),
  open: (out, options) => new WireReader(out, options),
};

const chain: JsonFormat = {
  id: 'acs-chain',
  title: 'ACS audit chain entries',
  foundAt: 'A Guardian’s .acs/session-context.jsonl, or exported context entries',
  carries: ['tool'],
  proves:
    'Which steps reached the Guardian, in which order, and whether the entries still give their hashes.',
  cannotProve: 'Arguments or decisions. The hash has no key, so whoever edits the file can recompute it.',
  framing: 'json',
  detect: detector(isChainEntry),
  open: (out) => new ContextReader(out),
};

const AUDIT = {
  carries: ['decision', 'tool'],
  proves: 'That a step went ahead, or was blocked, without a decision from the Guardian.',
  cannotProve:
    'Which tool it was, its arguments or its result. Load the messages of the same session beside it.',
} as const;

const audit: JsonFormat = {
  id: 'acs-audit',
  title: 'ACS host audit and Guardian events',
  foundAt: 'A host’s .acs/audit.jsonl, or the event file of the Go Guardian',
  ...AUDIT,
  framing: 'json',
  detect: detector(isAuditRecord),
  open(out): JsonReader {
    const reader = new AuditReader(out);
    return {
      read: (record) => reader.record(record, record.value),
      stray: (record) => reader.line(record, record.text),
      finish: () => reader.finish(),
    };
  },
};

const adapterLog: TextFormat = {
  id: 'acs-adapter',
  title: 'ACS adapter audit lines',
  foundAt: 'The ACS_AUDIT lines in an adapter’s standard error, or in the file that ACS_AUDIT_FILE names',
  ...AUDIT,
  framing: 'text',
  // Inside a JSON string the quotes would be escaped, so a transcript that only shows such a line is not taken.
  detect: (lines) => share(lines, isAuditLine),
  open(out): TextReader {
    const reader = new AuditReader(out);
    return { read: (record) => reader.line(record, record.text), finish: () => reader.finish() };
  },
};

const EXPORTED = {
  carries: ['prompt', 'decision', 'tool'],
  cannotProve:
    'Arguments, modifications or effects, and it holds too little to check a chain or a signature.',
  framing: 'json',
} as const;

const trace: JsonFormat = {
  id: 'acs-otel',
  title: 'ACS OpenTelemetry trace',
  foundAt: 'OTLP/JSON from an agent or a Guardian with the acs-trace profile',
  proves: 'Which tools were asked for, the verdicts, and the calls that went ahead without one.',
  ...EXPORTED,
  containers: OTLP.containers,
  detect: (records) => (records.some(isAcsSpan) ? 0.95 : 0),
  open: openTrace,
};

const ocsf: JsonFormat = {
  id: 'acs-ocsf',
  title: 'ACS OCSF events',
  foundAt: 'A SIEM export of events with unmapped.acs',
  proves: 'Which tools were asked for, and the verdicts other than “allow”, which normally leaves no event.',
  ...EXPORTED,
  detect: detector(isAcsOcsf),
  open: openOcsf,
};

export const acsFormats: readonly Format[] = [wire, chain, audit, adapterLog, trace, ocsf];
