import { asObject, asText, type JsonObject, tryParseJson } from '../../../../model/json';
import { unwrap } from '../envelope';
import { fromGke } from './gke';

/** Log Analytics gives a nested value as an object or as its JSON text. A body that was too large is a remark. */
function nested(value: unknown): unknown {
  return typeof value === 'string' ? tryParseJson(value) : value;
}

/** A row of the tables `AKSAudit` and `AKSAuditAdmin`. */
function fromAksTable(row: JsonObject): JsonObject {
  return {
    auditID: row.AuditId,
    level: row.Level,
    stage: row.Stage,
    verb: row.Verb,
    requestURI: row.RequestUri,
    user: nested(row.User),
    sourceIPs: nested(row.SourceIps),
    userAgent: row.UserAgent,
    objectRef: nested(row.ObjectRef),
    responseStatus: nested(row.ResponseStatus),
    requestObject: nested(row.RequestObject),
    responseObject: nested(row.ResponseObject),
    requestReceivedTimestamp: row.RequestReceivedTime ?? row.TimeGenerated,
    stageTimestamp: row.StageReceivedTime,
    cluster: asText(row._ResourceId)?.toLowerCase(),
  };
}

/** The audit event in a record as the API server, GKE, EKS or AKS writes it. `cluster` is added where the export names one. */
export function auditEventIn(record: JsonObject): JsonObject {
  if (record.auditID !== undefined) return record;
  if (record.protoPayload) return fromGke(record) ?? record;
  if (record.AuditId) return fromAksTable(record);
  const logged = record.log_s ?? asObject(nested(record.properties)).log;
  if (logged === undefined) return unwrap(record);
  const event = asObject(nested(logged));
  const cluster = asText(record.resourceId ?? record.ResourceId ?? record._ResourceId)?.toLowerCase();
  return cluster ? Object.assign({ cluster }, event) : event;
}

/** Whether a record is one of the other logs that a provider exports together with the audit log. */
export function isOtherLog(record: JsonObject, parent: JsonObject | undefined): boolean {
  const category = asText(record.category ?? record.Category);
  if (category) return !category.startsWith('kube-audit');
  const stream = asText(record.logStreamName ?? record['@logStream'] ?? parent?.logStream);
  if (stream !== undefined) return !stream.includes('audit');
  if (parent?.messageType === 'CONTROL_MESSAGE') return true;
  return typeof record.logName === 'string' && asObject(record.protoPayload).serviceName !== 'k8s.io';
}
