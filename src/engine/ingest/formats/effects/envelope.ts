import { isObject, type JsonObject, tryParseJson } from '../../../model/json';

/** Where a CloudWatch subscription and `aws logs filter-log-events` put their records. */
export const CLOUDWATCH = ['logEvents', 'events'];

/** The audit record inside what CloudWatch, Logs Insights, `lookup-events`, EventBridge, Docker or the journal wraps around it. */
export function unwrap(value: JsonObject): JsonObject {
  const inner =
    value.CloudTrailEvent ?? value.message ?? value['@message'] ?? value.detail ?? value.log ?? value.MESSAGE;
  const parsed = typeof inner === 'string' && inner.startsWith('{') ? tryParseJson(inner) : inner;
  return isObject(parsed) ? parsed : value;
}
