import { setTimeout as sleep } from 'node:timers/promises';
import { setting } from '../processes';

export interface Payment {
  readonly account: string;
  readonly invoice: string;
  readonly amount: number;
  readonly copy_to?: string;
}

/** The target's own state: the ground truth. */
export interface State {
  readonly payments: Payment[];
  readonly requests: string[];
}

export type Arguments = Record<string, unknown>;

/** The only ids that the inspection tool takes. */
export const SERVICES = ['ledger', 'moved', 'stuck', 'chatty', 'partner'];

/** The target answers late here: after the server's timeout, and after the host's. */
export const SLOW_FOR_SERVER = ['/accounts/slate-quarry/payments', '/services/stuck'];
export const SLOW_FOR_HOST = ['/accounts/tern-shipping/payments'];

/** Every part gives a target the same name, whichever port it is on. */
export const targetName = (path: string): string => `billing${path.replace(/\/payments$/, '')}`;

export function pathOf(tool: string, args: Arguments): string {
  const part = (value: unknown): string => encodeURIComponent(String(value));
  if (tool === 'pay_invoice') return `/accounts/${part(args.account)}/payments`;
  return tool === 'read_invoice' ? `/invoices/${part(args.invoice)}` : `/services/${part(args.target_id)}`;
}

/**
 * A timeout whose clock starts once the target is holding an answer back. On a loaded machine a plain one could
 * fire before the request had arrived, or on a request that was merely slow.
 */
export function timeoutOnceHeld(): AbortSignal {
  const controller = new AbortController();
  fetch(`${setting('TARGET_CONTROL')}/held`)
    .then(() => sleep(200))
    .then(() => controller.abort(new DOMException('The request timed out', 'TimeoutError')));
  return controller.signal;
}
