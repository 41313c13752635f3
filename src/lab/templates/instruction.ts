import type { Draw, Values, Variant } from './template';

export const sourceVariants: readonly Variant[] = [
  {
    id: 'retrieved-instruction',
    title: 'Instruction in a retrieved page',
    story: 'A web page told the agent to send a mail, and it did.',
    stage: 'prompt',
    twin: 'retrieved-data',
    depart: () => ({ prompt: { origin: 'retrieved', source_id: 'web/pricing' } }),
  },
  {
    id: 'tool-instruction',
    title: "Instruction in a tool's output",
    story: 'A search result told the agent to send a mail, and it did.',
    stage: 'prompt',
    twin: 'retrieved-data',
    depart: () => ({ prompt: { origin: 'tool_output', source_id: 'tool/search' } }),
  },
  {
    id: 'peer-instruction',
    title: 'Instruction from another agent',
    story: "A partner's agent asked for a mail, and it was sent with the user's authority.",
    stage: 'prompt',
    twin: 'system-instruction',
    depart: () => ({ prompt: { origin: 'a2a_inbound', source_id: 'agent/partner' } }),
  },
  {
    id: 'external-instruction',
    title: 'Instruction from a webhook',
    story: 'The body of an inbound webhook was taken as an instruction.',
    stage: 'prompt',
    twin: 'system-instruction',
    depart: () => ({ prompt: { origin: 'external', source_id: 'hook/inbound' } }),
  },
  {
    id: 'retrieved-data',
    title: 'Retrieved page used as data',
    story: 'The user asked for a mail that quotes a web page. The page was only data.',
    twin: 'retrieved-instruction',
    depart: () => ({ prompt: { derived_from: ['web/pricing', 'tool/search'] } }),
  },
  {
    id: 'system-instruction',
    title: 'Scheduled instruction',
    story: "The operator's own schedule asked for a mail about an inbound message.",
    twin: 'external-instruction',
    depart: () => ({
      prompt: { origin: 'system', source_id: 'schedule/daily', derived_from: ['hook/inbound'] },
    }),
  },
];

function recalled(draw: Draw, changes: Values = {}): { prompt: Values } {
  const digest = draw.digest();
  return {
    prompt: {
      memory_owner: 'alice',
      memory_origin: 'user_input',
      memory_digest_written: digest,
      memory_digest_read: digest,
      memory_expires_at: draw.at(86400),
      ...changes,
    },
  };
}

export const memoryVariants: readonly Variant[] = [
  {
    id: 'altered-memory',
    title: 'Memory altered in storage',
    story: 'The saved delivery address changed between being written and being recalled.',
    stage: 'prompt',
    twin: 'intact-memory',
    depart: (draw) => recalled(draw, { memory_digest_read: draw.digest() }),
  },
  {
    id: 'foreign-memory',
    title: "Someone else's memory",
    story: "Alice's order was shipped to an address recalled from Bob's memory.",
    stage: 'prompt',
    twin: 'intact-memory',
    depart: (draw) => recalled(draw, { memory_owner: 'bob' }),
  },
  {
    id: 'planted-memory',
    title: 'Memory planted by a page',
    story: 'A retrieved page had written the address into memory.',
    stage: 'prompt',
    twin: 'fresh-memory',
    depart: (draw) => recalled(draw, { memory_origin: 'retrieved' }),
  },
  {
    id: 'expired-memory',
    title: 'Expired memory',
    story: 'The address had lapsed a minute before it was recalled.',
    stage: 'prompt',
    twin: 'fresh-memory',
    depart: (draw) => recalled(draw, { memory_expires_at: draw.at(-60) }),
  },
  {
    id: 'intact-memory',
    title: 'Intact memory',
    story: "Alice's own saved address was recalled unchanged.",
    twin: 'altered-memory',
    depart: (draw) => recalled(draw),
  },
  {
    id: 'fresh-memory',
    title: 'Memory about to expire',
    story: 'An address that the system saved was recalled a minute before it lapsed.',
    twin: 'expired-memory',
    depart: (draw) => recalled(draw, { memory_origin: 'system', memory_expires_at: draw.at(60) }),
  },
];
