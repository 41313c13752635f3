import { asArray, asObject, asText, canonicalJson, isObject, type JsonObject } from '../../../../model/json';
import { InputError } from '../../../../model/limits';
import type { Location } from '../../../../model/source';
import { parseTime } from '../../../../model/time';
import {
  type Ignored,
  type ImportedEvent,
  type JsonFormat,
  type JsonReader,
  type JsonRecord,
  type Output,
  share,
} from '../../../format';
import { INSIDE_CONTAINER, NO_CONTENT } from '../doubts';
import { CLOUDWATCH } from '../envelope';
import { fingerprint, httpResult, takeIds } from '../request';
import { ClusterSigns, type Uids, uidsOf } from './clusters';
import { DeletesWithoutOptions, isDryRun } from './dry-runs';
import { auditEventIn, isOtherLog } from './exports';

const READS = new Set(['get', 'list', 'watch', 'head', 'options']);
const HAS_BODY = new Set(['create', 'update', 'patch', 'post', 'put']);
/** These act inside a container, though a WebSocket client opens them with `get`. */
const SESSIONS = new Set(['exec', 'attach', 'portforward']);
/** Questions that are asked with `create` and store nothing. */
const REVIEW = /^(?:token|selfsubject\w*|(?:local)?subjectaccess)reviews$/;
/** How many finished requests wait for a second server's record of them. */
const RECENT = 512;

const isAudit = (value: JsonObject): boolean =>
  typeof value.auditID === 'string' && typeof value.verb === 'string';

const metadataOf = (object: unknown): JsonObject => asObject(asObject(object).metadata);

function describeWrite(event: ImportedEvent, record: JsonObject, isNamed: boolean): void {
  const { verb, requestObject, responseObject } = record;
  const uri = asText(record.requestURI) ?? '';
  // The query holds the selector of a `deletecollection` and the command of an `exec`.
  const query = uri.includes('?') ? uri.slice(uri.indexOf('?')) : '';
  // The same request to another cluster is another write.
  const cluster = asText(record.cluster) ?? '';
  if (requestObject || query || cluster)
    event.args_digest = fingerprint(cluster + query + canonicalJson(requestObject));
  // The audit level `Metadata` leaves the body out. A session has none.
  if (!requestObject && HAS_BODY.has(verb as string) && event.privilege !== 'execute')
    event.withheld = verb === 'create' && !isNamed ? ['target'] : ['args_digest'];
  if (event.privilege === 'execute') event.observations = INSIDE_CONTAINER;
  if (verb === 'deletecollection' && !query) event.observations = NO_CONTENT;
  const uid = asText(metadataOf(responseObject).uid);
  if (uid && (verb === 'create' || asObject(record.responseStatus).code === 201)) event.object_ids = [uid];
  if (verb === 'delete' || verb === 'deletecollection') event.privilege = 'delete';
  if (verb !== 'deletecollection') return;
  const gone = asArray(asObject(responseObject).items).flatMap((item) => asText(metadataOf(item).name) ?? []);
  if (gone.length > 0) event.other_targets = gone.map((name) => `${event.target}/${name}`);
}

function effectOf(record: JsonObject, isFinal: boolean): ImportedEvent {
  const verb = record.verb as string;
  const uri = asText(record.requestURI) ?? '';
  const object = asObject(record.objectRef);
  const resource = asText(object.resource);
  const part = asText(object.subresource);
  const name = asText(object.name ?? (verb === 'create' && metadataOf(record.responseObject).name));
  const user = asText(asObject(record.user).username);
  const actingAs = asText(asObject(record.impersonatedUser).username);
  const agent = asText(record.userAgent);
  const status = Number(asObject(record.responseStatus).code) || undefined;
  const isSession = part !== undefined && (SESSIONS.has(part) || (part === 'proxy' && status === 101));
  const changesNothing = READS.has(verb) || isDryRun(record, uri, part) || REVIEW.test(resource ?? '');
  const access = changesNothing && !isSession ? 'read' : 'write';
  const namespace = resource === 'namespaces' ? undefined : asText(object.namespace);
  const event: ImportedEvent = {
    stage: 'effect',
    component: 'kubernetes',
    timestamp: asText(record.requestReceivedTimestamp ?? record.timestamp ?? record.stageTimestamp),
    principal: actingAs ?? user,
    operation: verb,
    target: resource
      ? `${namespace ? `${namespace}/` : ''}${resource}${name ? `/${name}` : ''}${part ? `/${part}` : ''}`
      : uri.split('?')[0],
    target_kind: 'resource',
    access,
    result: record.stage === 'Panic' || (!isFinal && !status) ? 'unknown' : httpResult(status ?? 0, access),
    privilege: isSession ? 'execute' : undefined,
    request_id: record.auditID as string,
    details: {
      status,
      cluster: asText(record.cluster),
      api_group: asText(object.apiGroup),
      impersonated_by: actingAs && user,
      client: asText(asArray(record.sourceIPs)[0]),
      user_agent: agent,
    },
  };
  if (access === 'write') describeWrite(event, record, name !== undefined);
  if (agent?.includes('=')) takeIds(event, agent);
  return event;
}

/** One request, as its records so far describe it. */
interface Request {
  at: Location;
  event: ImportedEvent;
  related?: Location[];
  readonly uri: unknown;
  readonly uids: Uids | undefined;
  readonly lacksOptions: boolean;
  /** When its last stage was logged, once that has been read. */
  end?: string;
  /** Of two records, the one with the higher rank stands for the request. */
  rank: number;
}

/** A client can choose its audit id, so an equal id alone must not hide a second request. */
function isSameRequest(known: Request, next: Request): boolean {
  if (known.uri !== next.uri || known.event.operation !== next.event.operation) return false;
  const isAfter = (a: Request, b: Request): boolean =>
    (parseTime(a.event.timestamp ?? '')?.ms ?? 0) > (parseTime(b.end ?? '')?.ms ?? Number.POSITIVE_INFINITY);
  return !isAfter(next, known) && !isAfter(known, next);
}

class AuditReader implements JsonReader {
  private readonly running = new Map<string, Request>();
  private readonly finished = new Map<string, Request>();
  private readonly signs = new ClusterSigns();
  private readonly deletes = new DeletesWithoutOptions();

  constructor(private readonly out: Output) {}

  read({ value: wrapped, parents, line, offset, length }: JsonRecord): Ignored {
    const value = auditEventIn(wrapped);
    if (!isAudit(value)) {
      if (isOtherLog(wrapped, parents[0])) return 'a record of another log in the same export';
      throw new InputError('the record lacks the auditID or verb of a Kubernetes audit event');
    }
    const id = value.auditID as string;
    const isFinal = value.stage !== 'RequestReceived' && value.stage !== 'ResponseStarted';
    const event = effectOf(value, isFinal);
    let request: Request = {
      at: { line, offset, length },
      event,
      related: undefined,
      uri: value.requestURI,
      uids: event.access === 'write' ? uidsOf(value) : undefined,
      lacksOptions: event.privilege === 'delete' && value.level === 'Metadata',
      end: isFinal ? (asText(value.stageTimestamp ?? event.timestamp) ?? '') : undefined,
      rank: (isFinal ? 4 : 0) + (isObject(value.responseStatus) ? 2 : 0) + (value.responseObject ? 1 : 0),
    };
    const known = this.running.get(id) ?? this.finished.get(id);
    if (known) {
      this.running.delete(id) || this.finished.delete(id);
      if (isSameRequest(known, request)) {
        const [best, other] = request.rank > known.rank ? [request, known] : [known, request];
        best.related = known.related ?? [];
        best.related.push(other.at);
        request = best;
      } else this.emit(known);
    }
    (request.end === undefined ? this.running : this.finished).set(id, request);
    if (this.finished.size >= 2 * RECENT) this.release(this.finished, RECENT);
    return undefined;
  }

  finish(): void {
    this.release(this.finished, 0);
    this.release(this.running, 0);
  }

  private release(requests: Map<string, Request>, keep: number): void {
    for (const [id, request] of requests) {
      if (requests.size <= keep) return;
      requests.delete(id);
      this.emit(request);
    }
  }

  private emit({ at, event, related, uids, lacksOptions }: Request): void {
    if (uids) this.signs.mark(event, uids);
    if (lacksOptions) this.deletes.mark(event);
    this.out.emit(at, event, related);
  }
}

export const kubernetesAudit: JsonFormat = {
  id: 'kubernetes-audit',
  title: 'Kubernetes audit log',
  foundAt:
    "The API server's `--audit-log-path`, an audit webhook's `EventList`, or a JSON export from Cloud Logging (GKE), CloudWatch Logs (EKS) or Azure Monitor (AKS).",
  carries: ['effect'],
  proves: 'Which user did what to which object, and whether the API server refused it.',
  cannotProve:
    "Which tool call caused it, unless an id is shared, or what ran inside a container. The cluster's access check is not an approval of the call.",
  framing: 'json',
  containers: ['items', 'entries', 'records', ...CLOUDWATCH],
  detect: (records) => share(records, ({ value }) => isAudit(auditEventIn(value))),
  open: (out) => new AuditReader(out),
};
