import type { FormatInfo } from '../../../format';

/** What holds for A2A traffic in any carrier. */
export const A2A_INFO: Pick<FormatInfo, 'carries' | 'proves' | 'cannotProve'> = {
  carries: ['prompt', 'decision', 'tool', 'effect'],
  proves:
    'What one agent asked of another, under which card, and what it was told. With AP2 mandates: what was intended, offered, authorised and reported as settled.',
  cannotProve:
    'Who asked the first agent, or what a remote agent did: a completed task is its own word. Only a payment has an approval and an effect, and no signature is verified.',
};
