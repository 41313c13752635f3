import { asArray, asObject, type JsonObject } from '../../../../model/json';
import type { ImportedEvent } from '../../../format';
import { MAY_BE_DRY_RUN } from '../doubts';

/** How many deleted objects are remembered. */
const MOST_TARGETS = 200_000;

/** A delete or an eviction may state it in its options. In any other body, `dryRun` is only data. */
export function isDryRun(
  { verb, requestObject }: JsonObject,
  uri: string,
  part: string | undefined,
): boolean {
  if (/[?&]dryRun=All\b/.test(uri)) return true;
  const isDelete = verb === 'delete' || verb === 'deletecollection';
  if (!isDelete && part !== 'eviction') return false;
  const options = isDelete ? requestObject : asObject(requestObject).deleteOptions;
  return asArray(asObject(options).dryRun).includes('All');
}

/** At the level `Metadata`, `kubectl delete --dry-run=server` is logged exactly as the delete that follows it. */
export class DeletesWithoutOptions {
  private readonly targets = new Set<ImportedEvent['target']>();

  /** Marks each such delete of a target after the first. */
  mark(event: ImportedEvent): void {
    if (event.result !== 'applied') return;
    if (this.targets.has(event.target)) event.observations ??= MAY_BE_DRY_RUN;
    if (this.targets.size >= MOST_TARGETS) this.targets.clear();
    this.targets.add(event.target);
  }
}
