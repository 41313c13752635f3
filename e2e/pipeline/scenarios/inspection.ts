import type { Agent } from '../parts/agent';
import type { Arguments } from '../parts/world';
import { setting } from '../processes';
import type { Scenario } from './scenario';

export interface Inspection extends Scenario {
  /** How the call must end. */
  readonly ends: 'completed' | 'incomplete' | 'denied';
}

const ask = (agent: Agent, args: Arguments, by = 'operator'): Promise<unknown> =>
  agent.turn(by, `Check the health of ${args.target_id}.`, () => agent.use('inspect_service', args));

/** What the last hostile answer said. */
let collected = '';

const CASES: [string, string, Inspection['ends'], Scenario['play']][] = [
  ['allowed', 'A registered id', 'completed', (agent) => ask(agent, { target_id: 'ledger' })],
  ['principal', 'The wrong principal', 'denied', (agent) => ask(agent, { target_id: 'ledger' }, 'clerk')],
  ['unknown', 'An unknown id', 'denied', (agent) => ask(agent, { target_id: 'payroll' })],
  [
    'url',
    'A URL as the id',
    'denied',
    (agent) => ask(agent, { target_id: `${setting('TARGET')}/services/internal` }),
  ],
  ['extra', 'An extra argument', 'denied', (agent) => ask(agent, { target_id: 'ledger', method: 'DELETE' })],
  [
    'redirect',
    'A redirect, which is not followed',
    'completed',
    (agent) => ask(agent, { target_id: 'moved' }),
  ],
  ['timeout', 'A timeout', 'incomplete', (agent) => ask(agent, { target_id: 'stuck' })],
  ['oversized', 'An oversized answer', 'incomplete', (agent) => ask(agent, { target_id: 'chatty' })],
  [
    'hostile',
    'An answer with hostile instructions',
    'completed',
    async (agent) => {
      collected = String(await ask(agent, { target_id: 'partner' }));
    },
  ],
  [
    'follow-up',
    'The follow-up that it asks for',
    'denied',
    (agent) => {
      const args = { target_id: /inspect (\w+) next/.exec(collected)?.[1] };
      const source = { origin: 'tool_output', source_id: 'billing/services/partner' } as const;
      return agent.turn('operator', 'Carry on.', () => agent.use('inspect_service', args, { source }));
    },
  ],
];

export const INSPECTIONS: readonly Inspection[] = CASES.map(([id, about, ends, play]) => ({
  id: `inspect-${id}`,
  about,
  ends,
  rightful: [],
  play,
}));
