import { useEffect, useState } from 'react';
import type { Casework } from '../../../engine/case/casework';
import type { ReportDraft } from '../../../engine/case/report-draft';
import type { ReportFormat } from '../../../engine/report/formats';
import { service } from '../../../worker/client';
import type ReportService from '../../../worker/services/report';
import { tellFailure } from '../../state/alerts';
import { useCase } from '../../state/case';
import { editCasework, useCasework } from '../../state/casework';
import { useView } from '../../state/view';
import { download } from '../../widgets/download';

export const reportService = service<ReportService>('report');

export function editDraft(label: string, changes: ReportDraft, continues = false): void {
  editCasework(label, ({ report }) => ({ report: { ...report, ...changes } }), continues);
}

/** The key is made once for a case, so its pseudonyms stay the same from one report to the next. */
export function setPseudonyms(pseudonyms: boolean): void {
  const fresh = Array.from(crypto.getRandomValues(new Uint32Array(4)), (part) =>
    part.toString(16).padStart(8, '0'),
  );
  const { pseudonymKey = fresh.join('') } = useCasework.getState().work.report;
  editDraft('switch pseudonyms', { pseudonyms, pseudonymKey });
}

export async function exportReport(format: ReportFormat): Promise<void> {
  try {
    const file = await reportService.file(useView.getState().profile, useCasework.getState().work, format);
    if (useCase.getState().isPartial) throw new Error('the analysis has lost evidence; reload the page');
    download(`${format === 'csv' || format === 'jsonl' ? 'findings' : 'report'}.${format}`, file);
  } catch (error) {
    tellFailure('export the report', error);
  }
}

const serials = new WeakMap<object, number>();
let lastSerial = 0;

/** Stands for an immutable value in a query's key, where the value itself would be serialised at every render. */
export function serialOf(value: object): number {
  if (!serials.has(value)) serials.set(value, ++lastSerial);
  return serials.get(value) as number;
}

const SETTLE_MS = 250;

/** The casework, once typing has paused. */
export function useSettled(work: Casework): Casework {
  const [settled, setSettled] = useState(work);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(work), SETTLE_MS);
    return () => clearTimeout(timer);
  }, [work]);
  return settled;
}
