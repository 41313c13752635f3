import type { Analysis } from '../checks/analysis';
import { FAULT_INFO } from '../checks/fault-info';
import type { Claim } from '../checks/rule';
import type { SourceRef } from '../model/source';
import { quote } from '../model/text';
import { formatDuration } from '../model/time';
import { type Fault, NONE, STAGES, type Stage } from '../model/words';

/** An event as a claim cites it. */
export interface EventRef extends SourceRef {
  /** See `EventTable.key`. */
  readonly key: string;
  readonly eventId: string;
  readonly stage: Stage;
}

export interface Statement extends Omit<Claim, 'rows'> {
  readonly rule: string;
  /** For a mismatch: the event with the expected value, then the one with the actual value. */
  readonly events: readonly EventRef[];
  /** For a claim about one event: the further records behind it, such as an earlier listing of its tool. */
  readonly related?: readonly SourceRef[];
}

export interface Finding extends Statement {
  /** Made from content, so that it survives a profile switch, added files and reanalysis. */
  readonly id: string;
  readonly stage: Stage;
}

export interface ChainClaims {
  /** In stage order. */
  readonly findings: readonly Finding[];
  /** Why rules cannot tell. */
  readonly unsure: readonly Statement[];
  readonly leads: readonly Statement[];
}

export interface FaultSign {
  readonly fault: Fault;
  readonly sentence: string;
  readonly events: readonly EventRef[];
}

/** So that a tool with 100,000 effects does not make as many sentences. */
const MOST_PER_RULE = 8;
const MOST_RELATED = 3;

export function eventRef({ recorded }: Analysis, row: number): EventRef {
  return {
    ...recorded.ref(row),
    key: recorded.key(row),
    eventId: recorded.eventId(row),
    stage: recorded.stage(row),
  };
}

/** What the rules say of one chain. `kinds` spares the work of the sentences that are not wanted. */
export function chainClaims(
  analysis: Analysis,
  chain: number,
  kinds: readonly string[] = ['finding', 'unsure', 'lead'],
): ChainClaims {
  const findings: Finding[] = [];
  const others = { unsure: [] as Statement[], lead: [] as Statement[] };
  const counts = new Map<string, number>();
  const said = new Set<string>();
  analysis.judgement.explain(chain, ({ id: rule }, kind, explain, stage) => {
    const count = counts.get(kind + rule) ?? 0;
    if (count === MOST_PER_RULE || !kinds.includes(kind)) return;
    counts.set(kind + rule, count + 1);
    const { rows, ...claim } = explain();
    const identity = `${kind} ${rule} ${claim.sentence}`;
    if (said.has(identity)) return;
    said.add(identity);
    const related = rows.length === 1 ? analysis.recorded.relatedRefs(rows[0]).slice(0, MOST_RELATED) : [];
    const events = rows.map((row) => eventRef(analysis, row));
    const statement = { rule, ...claim, events, ...(related.length > 0 && { related }) };
    if (kind !== 'finding') others[kind].push(statement);
    else {
      const name = [analysis.chainId(chain), rule, stage, claim.field ?? ''].join(':');
      const twins = findings.filter(({ id }) => id === name || id.startsWith(`${name}:`)).length;
      findings.push({ ...statement, id: twins ? `${name}:${twins + 1}` : name, stage: stage as Stage });
    }
  });
  findings.sort((a, b) => STAGES.indexOf(a.stage) - STAGES.indexOf(b.stage));
  return { findings, unsure: others.unsure, leads: others.lead };
}

function faultSentence({ table }: Analysis, fault: Fault, row: number, cause: number): string {
  const stage = table.stage(row);
  const changes = (field: 'trace_id' | 'action_id'): string =>
    `${quote(table.text(field, cause))} on the ${table.stage(cause)} and ${quote(table.text(field, row))} on the ${stage}`;
  switch (fault) {
    case 'F2':
      return `The trace id is ${changes('trace_id')}`;
    case 'F4':
      return `The ${stage} from ${quote(table.text('component', row))} is ${formatDuration(table.gap(row, cause))} earlier than its cause`;
    case 'F5':
      return `The ${stage} event was delivered more than once`;
    case 'F6':
      return table.text('action_id', row) === table.text('action_id', cause)
        ? "The effect's action id names another call than its other keys do"
        : `The action id is ${changes('action_id')}`;
    default:
      return FAULT_INFO[fault].signature.slice(0, -1);
  }
}

/** The first sign of each telemetry fault in a chain. */
export function chainFaults(analysis: Analysis, chain: number): FaultSign[] {
  const { judgement } = analysis;
  const signs = new Map<Fault, FaultSign>();
  judgement.findFaults(judgement.viewer.whole(chain), (fault, row, cause) => {
    if (signs.has(fault)) return;
    const sentence = `${faultSentence(analysis, fault, row, cause)}: consistent with ${FAULT_INFO[fault].consistentWith}.`;
    const events = [cause, row].filter((row) => row !== NONE).map((row) => eventRef(analysis, row));
    signs.set(fault, { fault, sentence, events });
  });
  return [...signs.keys()].sort().map((fault) => signs.get(fault) as FaultSign);
}
