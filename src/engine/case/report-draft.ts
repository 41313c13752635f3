import { z } from 'zod';

/** What the analyst has chosen for the report. What is left out takes the safe default. */
export const reportDraftSchema = z.object({
  summary: z.string().optional(),
  /** Finding ids, in the order of the report. Absent: every finding. */
  findings: z.array(z.string()).optional(),
});

export type ReportDraft = z.infer<typeof reportDraftSchema>;
