/** What a report can be written as, by file extension. Free of dependencies, so the page can import it cheaply. */
export const REPORT_FORMATS = {
  html: { label: 'HTML', type: 'text/html', about: 'The report as one file, which prints to PDF' },
  md: { label: 'Markdown', type: 'text/markdown', about: 'The report as text' },
  json: { label: 'JSON', type: 'application/json', about: 'The report as data' },
  csv: { label: 'CSV', type: 'text/csv', about: 'The findings, for a spreadsheet' },
  jsonl: { label: 'Timesketch', type: 'application/jsonl', about: 'The findings, as Timesketch JSONL' },
} as const;

export type ReportFormat = keyof typeof REPORT_FORMATS;
