import { asArray, asObject, asText, canonicalJson, isObject, type JsonObject } from '../../../model/json';
import { InputError } from '../../../model/limits';
import { parseTime } from '../../../model/time';
import { type Ignored, type ImportedEvent, type JsonFormat, share } from '../../format';
import { NO_CONTENT } from './doubts';
import { CLOUDWATCH, unwrap } from './envelope';
import { fingerprint, takeIds } from './request';

const READS = /^(?:Batch)?(?:Get|List|Describe|Head|Lookup|Search|Query|Scan|Select|Check|Filter|Validate)/;
const DELETES = /^(?:Batch)?(?:Delete|Terminate|Remove|Purge|Deregister|ScheduleKeyDeletion)/;
const EXECUTES = /^(?:Invoke(?:\d|$)|SendCommand|StartSession|ExecuteCommand|RunTask)/;
const CREATES = /^(?:Create|Run|Allocate|Register|Copy|Import|Request|Publish|Start|Send)/;
const REFUSALS = /AccessDenied|Unauthori[sz]ed|NotAuthorized|Forbidden|AuthFailure|AuthorizationError/;
const NAMES_TARGET = /(?:name|arn|id|identifier|url)s?$/i;
const NAMES_OBJECT = /(?:^id|Id|[aA]rn|ARN)$/;
/** Ids of the request, the account or a credential, and not of something that was made. */
const NOT_AN_OBJECT = /request|owner|account|accessKey|token|credential|client|caller|zoneId/i;
/** Operations whose body or payload CloudTrail never logs. */
const UNLOGGED_BODY =
  /^(?:DeleteObjects|PutObject|PutRecords?|PutRecordBatch|(?:Put|Update|BatchWrite)Item|Invoke\d*)$/;
/** Operations whose logged parameters lack the value that they store or send. */
const PARTLY_LOGGED =
  /^(?:Put(?:SecretValue|LogEvents|MetricData|Events)|Update(?:Secret|LoginProfile|FunctionCode)|ChangePassword|TransactWriteItems|Invoke|Converse|Send\w*Email|(?:Re)?Encrypt|Decrypt|Sign$|GenerateDataKey|AssumeRole|ReceiveMessage)/;
/** What CloudTrail writes in the place of a sensitive value, or of parameters that are too large. */
const LEFT_OUT = /HIDDEN_DUE_TO_SECURITY_REASONS|"\*{3,}"|"omitted":"?true/;
const MOST_IDS = 64;

const isTrail = (value: JsonObject): boolean =>
  typeof value.eventSource === 'string' &&
  typeof value.eventName === 'string' &&
  // S3 notifications have a `userIdentity` and no `eventID`; DynamoDB streams have no `eventTime`.
  value.eventTime !== undefined &&
  value.s3 === undefined;

/** The values, at any likely depth, of the keys that match. */
function collect(value: unknown, keys: RegExp, into: string[] = [], key = '', depth = 0): string[] {
  if (into.length >= MOST_IDS || depth > 4) return into;
  if (typeof value === 'string') {
    if (value !== '' && keys.test(key) && !NOT_AN_OBJECT.test(key)) into.push(value);
  } else if (Array.isArray(value)) for (const item of value) collect(item, keys, into, key, depth + 1);
  else if (isObject(value)) {
    for (const name in value) {
      if (!/^(?:credentials|filter|tag|environment)/i.test(name))
        collect(value[name], keys, into, name, depth + 1);
    }
  }
  return into;
}

/** The most specific first. */
function targetsOf(record: JsonObject, parameters: JsonObject): string[] {
  const bucket = asText(parameters.bucketName);
  if (bucket) return [`arn:aws:s3:::${bucket}${asText(parameters.key) ? `/${parameters.key}` : ''}`];
  const arns = asArray(record.resources).flatMap((resource) => asText(asObject(resource).ARN) ?? []);
  const named = arns.length > 0 ? arns : collect(parameters, NAMES_TARGET);
  return named.map((target) => (target.includes('://') ? target.replace(/\/\/[^/]*@|\?.*/g, '') : target));
}

function describeWrite(event: ImportedEvent, record: JsonObject, parameters: JsonObject): void {
  const name = record.eventName as string;
  const { clientToken, ClientToken, clientRequestToken, idempotencyToken, ...content } = parameters;
  event.idempotency_key = asText(clientToken ?? ClientToken ?? clientRequestToken ?? idempotencyToken);
  event.privilege = DELETES.test(name) ? 'delete' : EXECUTES.test(name) ? 'execute' : undefined;
  const logged = canonicalJson(content);
  // The same request in another region is another write.
  if (logged !== '{}' || event.target) event.args_digest = fingerprint(`${record.awsRegion} ${logged}`);
  if (UNLOGGED_BODY.test(name) || LEFT_OUT.test(logged)) event.withheld = ['args_digest'];
  else if (!isObject(record.requestParameters) || PARTLY_LOGGED.test(name)) event.observations = NO_CONTENT;
  if (!CREATES.test(name) || !isObject(record.responseElements)) return;
  // A response also names what was already there, such as an instance's subnet and image.
  const asked = JSON.stringify(parameters);
  const noun = /[A-Z][a-z]+?(?=s?\d*$)/.exec(name)?.[0] ?? '';
  const own = collect(record.responseElements, new RegExp(`^(?:id|arn|.*${noun}(?:id|arn))$`, 'i'));
  const ids = own.length > 0 ? own : collect(record.responseElements, NAMES_OBJECT).slice(0, 1);
  const made = [...new Set(ids)].filter((id) => !asked.includes(id));
  if (made.length > 0) event.object_ids = made;
}

function effectOf(record: JsonObject): ImportedEvent {
  const name = record.eventName as string;
  const identity = asObject(record.userIdentity);
  const parameters = asObject(record.requestParameters);
  // A sign-in that fails has no error code, and says so in its response.
  const isTurnedAway = asObject(record.responseElements)[name] === 'Failure';
  const error = asText(record.errorCode) ?? (isTurnedAway || record.errorMessage ? 'Failure' : undefined);
  const agent = asText(record.userAgent);
  const readOnly = record.readOnly === undefined ? READS.test(name) : String(record.readOnly) === 'true';
  const isRead = readOnly || error?.endsWith('DryRunOperation');
  const [target, ...others] = targetsOf(record, parameters);
  const event: ImportedEvent = {
    stage: 'effect',
    component: record.eventSource as string,
    timestamp: asText(record.eventTime),
    principal: asText(identity.arn ?? identity.invokedBy ?? identity.userName ?? identity.accountId),
    operation: name,
    target,
    target_kind: target ? 'resource' : undefined,
    other_targets: others.length > 0 ? others : undefined,
    access: isRead ? 'read' : 'write',
    // Other errors range from "no such tag set" to a fault halfway through the work.
    result: !error ? 'applied' : isTurnedAway || REFUSALS.test(error) ? 'refused' : 'unknown',
    request_id: asText(record.requestID),
    details: {
      error,
      identity_type: asText(identity.type),
      region: asText(record.awsRegion),
      client: asText(record.sourceIPAddress),
      user_agent: agent,
    },
  };
  // The id folds a record that was delivered twice. Scrubbed logs reuse ids, so it is not trusted alone.
  const time = parseTime(event.timestamp ?? '')?.ms;
  const identifying = `${event.principal} ${time} ${name} ${target} ${event.request_id}`;
  if (record.eventID) event.event_id = `${record.eventID}-${fingerprint(identifying).slice(-8)}`;
  if (!isRead) describeWrite(event, record, parameters);
  if (agent?.includes('=')) takeIds(event, agent);
  return event;
}

export const cloudTrail: JsonFormat = {
  id: 'cloudtrail',
  title: 'AWS CloudTrail',
  foundAt: "The trail's S3 bucket, a CloudWatch Logs export, EventBridge, or `aws cloudtrail lookup-events`.",
  carries: ['effect'],
  proves: 'Which identity called which AWS operation on which resource, and whether AWS refused it.',
  cannotProve:
    'Which tool call caused it, unless an id is shared. Object reads and writes are logged only if data events are on, and times are whole seconds.',
  framing: 'json',
  stateless: true,
  containers: ['Records', 'Events', ...CLOUDWATCH],
  detect: (records) => share(records, ({ value }) => isTrail(unwrap(value))),
  open: (out) => ({
    read(record): Ignored {
      const value = unwrap(record.value);
      if (value.insightDetails) return 'an Insights summary, not a request';
      if (record.parents[0]?.messageType === 'CONTROL_MESSAGE') return 'a CloudWatch control message';
      if (!isTrail(value))
        throw new InputError(
          'the record lacks the eventSource, eventName or eventTime of a CloudTrail event',
        );
      out.emit(record, effectOf(value));
      return undefined;
    },
  }),
};
