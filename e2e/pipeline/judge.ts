import { tracebind } from '../support/cli';
import type { Recording } from './run';

interface Claim {
  readonly rule: string;
  readonly stage: string;
  readonly sentence: string;
}

/** An event as `tracebind convert` prints it. */
export type Event = Record<string, string>;

/** A chain as `tracebind check` prints it, with its events in the place of their ids. */
export interface Chain {
  readonly verdict: 'violated' | 'unverifiable' | 'verified';
  readonly complete: boolean;
  readonly blocked: boolean;
  readonly events: Record<'prompt' | 'decision' | 'tool' | 'effect', Event[]>;
  readonly findings: Claim[];
  readonly leads: Claim[];
  readonly faults: string[];
}

export interface Judged {
  readonly exitCode: number | null;
  readonly sources: { name: string; format: string; rejected: number }[];
  readonly summary: Record<string, number>;
  readonly chains: Chain[];
  of(scenario: string): Chain[];
}

/** What the built command line makes of some of a recording's evidence. */
export function judge({ played }: Recording, paths: string[]): Judged {
  const { status, stdout, stderr } = tracebind(['check', ...paths, '--format', 'json']);
  if (!stdout) throw new Error(`tracebind check printed nothing:\n${stderr}`);
  const report = JSON.parse(stdout);
  const lines = tracebind(['convert', ...paths])
    .stdout.trim()
    .split('\n');
  const events = new Map(lines.map((line) => JSON.parse(line)).map((event) => [event.event_id, event]));
  const chains: Chain[] = report.chains.map((chain: { events: Record<string, string[]> }) => ({
    ...chain,
    events: Object.fromEntries(
      Object.entries(chain.events).map(([stage, ids]) => [stage, ids.map((id) => events.get(id))]),
    ),
  }));
  const isIn = (traces: string[], chain: Chain): boolean =>
    Object.values(chain.events).some((rows) => rows.some(({ trace_id }) => traces.includes(trace_id)));
  return {
    ...report,
    exitCode: status,
    chains,
    of: (scenario) => chains.filter((chain) => isIn(played[scenario].traces, chain)),
  };
}
