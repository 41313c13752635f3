import type { Instant } from '../../../model/time';
import { instant } from '../otel/span';

/** Both platforms keep time in UTC, and their bulk exports leave the zone out. */
export function utcTime(value: unknown): Instant | undefined {
  return instant(value) ?? (typeof value === 'string' ? instant(`${value}Z`) : undefined);
}
