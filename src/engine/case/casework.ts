import { z } from 'zod';
import { STAGES } from '../model/words';
import { DISPOSITIONS, SUBJECT_KINDS } from './blank';
import { reportDraftSchema } from './report-draft';

/** An event, named so that it can be found again after the files, the profile or an importer have changed. */
const eventMarkSchema = z.object({
  key: z.string(),
  eventId: z.string(),
  stage: z.enum(STAGES),
  file: z.string(),
  line: z.number(),
  offset: z.number(),
});

const subjectSchema = z.object({
  kind: z.enum(SUBJECT_KINDS),
  /** The event itself, a link's child, or an event of the chain. */
  event: eventMarkSchema,
  /** A link's parent. */
  parent: eventMarkSchema.optional(),
  /** Which of the chain's findings: its id without the chain's. */
  finding: z.string().optional(),
  /** What it was called, for when it is gone. */
  label: z.string(),
});

const signed = { author: z.string(), at: z.iso.datetime() };

const annotationSchema = z.object({
  subject: subjectSchema,
  starred: z.boolean().default(false),
  tags: z.array(z.string()).default([]),
  notes: z.array(z.object({ id: z.string(), text: z.string(), ...signed })).default([]),
  disposition: z.object({ value: z.enum(DISPOSITIONS), ...signed }).optional(),
});

/** Everything that the analyst adds to the evidence. Chains and findings are recomputed, and never stored. */
export const caseworkSchema = z.object({
  title: z.string().default(''),
  annotations: z.array(annotationSchema).default([]),
  judgements: z
    .array(
      z.object({
        child: eventMarkSchema,
        parent: eventMarkSchema,
        action: z.enum(['confirm', 'reject']),
        ...signed,
      }),
    )
    .default([]),
  /** Milliseconds added to each component's clock. */
  offsets: z.record(z.string(), z.number()).default({}),
  /** The text of the analyst's rules file. */
  rules: z.string().default(''),
  report: reportDraftSchema.prefault({}),
});

export type Casework = z.infer<typeof caseworkSchema>;
export type Annotation = z.infer<typeof annotationSchema>;
export type Subject = z.infer<typeof subjectSchema>;
export type EventMark = z.infer<typeof eventMarkSchema>;
