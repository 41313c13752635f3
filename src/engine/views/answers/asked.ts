import type { Analysis } from '../../checks/analysis';
import { ensure } from '../../model/arrays';
import { rowOrder } from '../../model/order';
import { clip } from '../../model/text';
import { NONE, WORD } from '../../model/words';
import { type EventRef, eventRef } from '../claims';

export interface Instruction {
  readonly prompt: EventRef;
  readonly text?: string;
  readonly origin?: string;
  readonly principal?: string;
  readonly timestamp?: string;
  /** How many sub-agents deep it is. */
  readonly depth: number;
  /** The link to the call that wrote it is only inferred. */
  readonly isInferred: boolean;
  /** An agent wrote it, and that agent's log is not loaded. The session, if the log names it. */
  readonly missingParent?: { readonly session?: string };
}

export interface MissingChild {
  /** The call that started the sub-agent. */
  readonly call: EventRef;
  readonly session: string;
}

export interface Asked {
  /** Each prompt, followed by those of the sub-agents that it led to. */
  readonly instructions: readonly (Instruction & { readonly actions: number })[];
  readonly totalInstructions: number;
  readonly missingChildren: readonly MissingChild[];
  /** Actions with no recorded prompt, other than the hand-offs that are listed as instructions. */
  readonly unprompted: number;
}

const LISTED = 200;

/** The prompt of the chain whose call wrote this prompt. */
function parentPrompt({ linking, chains }: Analysis, prompt: number): number {
  const call = linking.cause.parent[prompt];
  return call === NONE ? NONE : chains.prompts.first(chains.chainOf[call]);
}

/** A message between agents is its sender's call and its recipient's prompt at once. */
function isHandOff({ merged, linking }: Analysis, prompt: number): boolean {
  const call = linking.cause.parent[prompt];
  const isShared = (name: 'source_format' | 'component' | 'session_id'): boolean => {
    const column = merged.column(name);
    return column[prompt] !== 0 && column[prompt] === column[call];
  };
  return call !== NONE && isShared('source_format') && isShared('component') && isShared('session_id');
}

/** A hand-off with nothing above it: what its sender was told is in the sender's own log. */
const isFirstHandOff = (analysis: Analysis, prompt: number): boolean =>
  isHandOff(analysis, prompt) && parentPrompt(analysis, prompt) === NONE;

function instruction(analysis: Analysis, row: number, depth: number): Instruction {
  const { merged: table, linking } = analysis;
  const text = table.text('text', row);
  const isByAgent = table.column('origin')[row] === WORD.agent_generated;
  const isOrphan = isByAgent && (linking.cause.parent[row] === NONE || isFirstHandOff(analysis, row));
  return {
    prompt: eventRef(analysis, row),
    text: text && clip(text, 600),
    origin: table.text('origin', row),
    principal: table.text('principal', row) ?? (isByAgent ? table.text('source_id', row) : undefined),
    timestamp: table.timestamp(row),
    depth,
    isInferred: linking.cause.isInferred(row),
    missingParent: isOrphan ? { session: table.text('parent_session', row) } : undefined,
  };
}

/** The way down from the first instruction, through sub-agents, to a chain's own prompt. */
export function lineOfAuthority(analysis: Analysis, chain: number): Instruction[] {
  const rows = new Set<number>();
  for (
    let row = analysis.chains.prompts.first(chain);
    row !== NONE && !rows.has(row);
    row = parentPrompt(analysis, row)
  )
    rows.add(row);
  const line = [...rows].reverse();
  const shown = line.length > 8 ? [line[0], ...line.slice(-7)] : line;
  return shown.map((row) => instruction(analysis, row, line.indexOf(row)));
}

/** Sub-agents that were started, and of which no event is loaded. */
export function missingChildren(analysis: Analysis): MissingChild[] {
  const { merged: table, scene } = analysis;
  if (!table.has('child_session')) return [];
  const child = table.column('child_session');
  const known = new Set(table.column('session_id'));
  const missing: MissingChild[] = [];
  for (const tool of scene.tools) {
    if (!child[tool] || known.has(child[tool]) || missing.length === LISTED) continue;
    known.add(child[tool]);
    missing.push({ call: eventRef(analysis, tool), session: table.strings.text(child[tool]) });
  }
  return missing;
}

export function asked(analysis: Analysis): Asked {
  const { chains, scene, merged } = analysis;
  const actions = new Int32Array(merged.size);
  const handOffs = new Set<number>();
  for (const prompt of scene.prompts)
    if (isFirstHandOff(analysis, prompt)) handOffs.add(chains.chainOf[analysis.linking.cause.parent[prompt]]);
  let unprompted = 0;
  for (let chain = 0; chain < chains.count; chain++) {
    const prompt = chains.prompts.first(chain);
    if (prompt !== NONE) actions[prompt]++;
    else if (!handOffs.has(chain)) unprompted++;
  }
  const children = new Map<number, number[]>();
  for (const prompt of scene.prompts) ensure(children, parentPrompt(analysis, prompt), () => []).push(prompt);

  const order = rowOrder(merged);
  const instructions: Asked['instructions'][number][] = [];
  const visit = (parent: number, depth: number): void => {
    for (const row of children.get(parent)?.sort(order) ?? []) {
      if (instructions.length === LISTED) return;
      instructions.push({ ...instruction(analysis, row, depth), actions: actions[row] });
      visit(row, depth + 1);
    }
  };
  visit(NONE, 0);
  return {
    instructions,
    totalInstructions: scene.prompts.length,
    missingChildren: missingChildren(analysis),
    unprompted,
  };
}
