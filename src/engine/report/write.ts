import type { Workspace } from '../workspace';
import { buildReport, type ReportRequest } from './build';
import { chainRemarks, contextOf, findingOf } from './findings';
import type { ReportFormat } from './formats';
import type { ReportFinding } from './model';
import { findingsCsv, findingsTimesketch, reportJson } from './render/data';
import { reportHtml } from './render/html';
import { reportMarkdown } from './render/markdown';
import { select } from './selection';

/** Every chosen finding, with no limit: a row is small, and has no place to say that others were dropped. */
function* findingRows(workspace: Workspace, { profile, casework }: ReportRequest): Generator<ReportFinding> {
  const analysis = workspace.analysis(profile);
  const context = contextOf(analysis, casework, select(analysis, casework, Number.POSITIVE_INFINITY));
  for (const chosen of context.selection.findings) {
    const finding = findingOf(context, chosen);
    yield { ...finding, remarks: [...finding.remarks, ...chainRemarks(context, chosen.chain)] };
  }
}

/** A report file, in pieces. The page and the command line both get theirs here. */
export async function writeReport(
  workspace: Workspace,
  request: ReportRequest,
  format: ReportFormat,
): Promise<Iterable<string>> {
  if (format === 'csv') return findingsCsv(findingRows(workspace, request));
  if (format === 'jsonl') return findingsTimesketch(findingRows(workspace, request));
  return { html: reportHtml, md: reportMarkdown, json: reportJson }[format](
    await buildReport(workspace, request),
  );
}
