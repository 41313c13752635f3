import { create } from 'zustand';

export interface Alert {
  readonly message: string;
  readonly tone: 'error' | 'note';
}

export const useAlerts = create<{ alerts: readonly Alert[] }>(() => ({ alerts: [] }));

const NOTE_MS = 5000;

export function dismiss(message: string): void {
  useAlerts.setState(({ alerts }) => ({ alerts: alerts.filter((alert) => alert.message !== message) }));
}

/** Tells the analyst something. An error stays until it is dismissed. */
export function tell(message: string, tone: Alert['tone'] = 'note'): void {
  dismiss(message);
  useAlerts.setState(({ alerts }) => ({ alerts: [...alerts.slice(-3), { message, tone }] }));
  if (tone === 'note') setTimeout(() => dismiss(message), NOTE_MS);
}

/** "Could not …: cause." */
export function tellFailure(what: string, error: unknown): void {
  tell(`Could not ${what}: ${error instanceof Error ? error.message : String(error)}`, 'error');
}
