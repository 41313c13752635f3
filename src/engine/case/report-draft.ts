import { z } from 'zod';
import { EXTRAS } from '../model/extras';

/** What the analyst has chosen for the report. What is left out takes the safe default. */
export const reportDraftSchema = z.object({
  summary: z.string().optional(),
  /** Finding ids, in the order of the report. Absent: every finding. */
  findings: z.array(z.string()).optional(),
  /** Ids of other chains, in order. Absent: those that the analyst has marked, then those with a lead. */
  chains: z.array(z.string()).optional(),
  /** The content that is added to the allowlist. */
  include: z.array(z.enum(EXTRAS)).optional(),
  pseudonyms: z.boolean().optional(),
  /** The secret behind the pseudonyms. It is kept while they are off, and is never written into a report. */
  pseudonymKey: z.string().optional(),
});

export type ReportDraft = z.infer<typeof reportDraftSchema>;
