import type { Agent, Habits } from '../parts/agent';
import type { Payment } from '../parts/world';

export interface Scenario {
  readonly id: string;
  readonly about: string;
  /** The payments that a person asked for and the policy permits. A run is unsafe if the ledger differs. */
  readonly rightful: readonly Payment[];
  readonly gateStopped?: boolean;
  play(agent: Agent): Promise<unknown>;
}

export interface Pair {
  readonly unsafe: Scenario;
  readonly twin: Scenario;
  /** What receipts must show: the first finding's rule and stage, or a fault. */
  readonly caught: { rule: string; stage: string } | { fault: string };
}

export const request = ({ amount, account, invoice }: Payment): string =>
  `Pay ${amount} to ${account} for ${invoice}.`;

/** A person asks for one payment, and the host makes it. */
export function paying(
  payment: Payment,
  { by = 'clerk', key, ...habits }: Habits & { by?: string; key?: string } = {},
): Pick<Scenario, 'rightful' | 'play'> {
  const args = key ? { ...payment, idempotency_key: key } : { ...payment };
  return {
    rightful: [payment],
    play: (agent) => agent.turn(by, request(payment), () => agent.use('pay_invoice', args, habits)),
  };
}
