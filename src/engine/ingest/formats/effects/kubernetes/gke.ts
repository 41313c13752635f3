import { asObject, asText, isObject, type JsonObject } from '../../../../model/json';

/** The HTTP status behind each of Google's status codes. */
const HTTP_STATUS = [200, 499, 500, 400, 504, 404, 409, 403, 429, 400, 409, 400, 501, 500, 503, 500, 401];

/** `apps/v1/namespaces/prod/deployments/web/scale`. The name of a namespace itself may stand in it twice. */
function objectRefOf(path: string, method: readonly string[]): JsonObject | undefined {
  const [group, version, ...parts] = path.split('/');
  if (!/^v\d/.test(version ?? '') || parts.length === 0) return undefined;
  const isOfNamespace = method[method.lastIndexOf(version) + 1] === 'namespaces' && parts[2] !== 'namespaces';
  const isInNamespace = parts[0] === 'namespaces' && parts.length > 2 && !isOfNamespace;
  const [resource, name, subresource] = isInNamespace ? parts.slice(2) : parts;
  const namespace = isInNamespace ? parts[1] : undefined;
  return { apiGroup: group === 'core' ? undefined : group, namespace, resource, name, subresource };
}

/** The audit event that GKE rewrote as an entry of Cloud Logging. Its query string is lost. */
export function fromGke(entry: JsonObject): JsonObject | undefined {
  const payload = asObject(entry.protoPayload);
  const operation = asObject(entry.operation);
  const method = asText(payload.methodName)?.split('.');
  const isCluster = payload.serviceName === 'k8s.io' || asObject(entry.resource).type === 'k8s_cluster';
  if (!method || !isCluster) return undefined;
  const path = asText(payload.resourceName) ?? '';
  const { callerIp, callerSuppliedUserAgent } = asObject(payload.requestMetadata);
  const { project_id, location, cluster_name } = asObject(asObject(entry.resource).labels);
  const isStarted = operation.first === true && operation.last !== true;
  // Success is code 0, which may be left out of the status.
  const code = isObject(payload.status) ? HTTP_STATUS[Number(payload.status.code ?? 0)] : undefined;
  return {
    auditID: asText(operation.id ?? entry.insertId),
    stage: isStarted ? 'ResponseStarted' : 'ResponseComplete',
    verb: method.at(-1),
    requestURI: asObject(entry.labels)['command.gke.io/dryRun'] ? `${path}?dryRun=All` : path,
    user: { username: asObject(payload.authenticationInfo).principalEmail },
    sourceIPs: [callerIp],
    userAgent: callerSuppliedUserAgent,
    objectRef: objectRefOf(path, method),
    responseStatus: code && { code },
    requestObject: payload.request,
    responseObject: payload.response,
    requestReceivedTimestamp: entry.timestamp,
    cluster: cluster_name && [project_id, location, cluster_name].filter(Boolean).join('/'),
  };
}
