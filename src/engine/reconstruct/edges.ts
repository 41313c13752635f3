import { ensure } from '../model/arrays';
import type { Basis } from '../model/bases';
import { DECISION, EFFECT, NONE, PROMPT, TOOL, WORD } from '../model/words';
import { callKeys } from './call-keys';
import { PRIMARY, REPEAT, WITNESS } from './folding';
import type { Linking, Links } from './links';
import type { Scene } from './scene';

const MANY = -2;

/** Finds the event that a `parent_id` names. Where events share a span id, the trace or the action tells them apart. */
function spanLookup({ table, folding }: Scene): (row: number, wantedStage: number) => number {
  const [span, parent, stage, trace, action] = (
    ['span_id', 'parent_id', 'stage', 'trace_id', 'action_id'] as const
  ).map((name) => table.column(name));
  const rowOfSpan = new Int32Array(table.strings.size);
  let anyShared = false;
  for (let row = 0; row < table.size; row++) {
    if (!span[row] || folding.kind[row] === REPEAT) continue;
    const primary = folding.kind[row] === PRIMARY ? row : folding.primaryOf(row);
    const known = rowOfSpan[span[row]];
    const isShared = known !== 0 && known !== primary + 1;
    rowOfSpan[span[row]] = isShared ? MANY : primary + 1;
    anyShared ||= isShared;
  }

  const scopes = (code: number, wanted: number, row: number): string[] => [
    `${code} ${wanted}`,
    ...(trace[row] ? [`${code} ${wanted} trace ${trace[row]}`] : []),
    ...(action[row] ? [`${code} ${wanted} action ${action[row]}`] : []),
  ];
  const scoped = new Map<string, number>();
  for (let row = 0; anyShared && row < table.size; row++) {
    if (rowOfSpan[span[row]] !== MANY) continue;
    const primary = folding.primaryOf(row);
    for (const key of scopes(span[row], stage[row], row)) {
      if (ensure(scoped, key, () => primary) !== primary) scoped.set(key, MANY);
    }
  }

  return (row, wanted) => {
    const found = rowOfSpan[parent[row]];
    if (found !== MANY) return found > 0 && stage[found - 1] === wanted ? found - 1 : NONE;
    for (const key of scopes(parent[row], wanted, row)) {
      const match = scoped.get(key) ?? MANY;
      if (match !== MANY) return match;
    }
    return NONE;
  };
}

const STATED: Record<number, Basis> = {
  [WORD.order]: 'order',
  [WORD.likeness]: 'likeness',
  [WORD.time]: 'time',
};

/** The edges that lead to an event of the same or of a skipped stage, which are followed once the rest is linked. */
export interface SideEdges {
  /** An effect caused by another effect, or a decision that follows up another. */
  readonly sameStage: Map<number, number>;
  /** An effect that names a decision as its parent. */
  readonly effectToDecision: Map<number, number>;
}

/** Links every event whose own record, or a witness's, names its cause. */
export function linkByEdges(scene: Scene, linking: Linking): SideEdges {
  const { table, folding } = scene;
  const side: SideEdges = { sameStage: new Map(), effectToDecision: new Map() };
  if (table.has('parent_id')) {
    const find = spanLookup(scene);
    const parent = table.column('parent_id');
    const stated = table.column('link_basis');
    const follow = (links: Links, row: number, record: number, wanted: number): boolean => {
      const found = parent[record] ? find(record, wanted) : NONE;
      if (found === NONE) return false;
      if (!links.isFirm(row))
        links.set(row, found, stated[record] ? (STATED[stated[record]] ?? 'parent') : 'parent');
      return true;
    };
    const note = (edges: Map<number, number>, row: number, wanted: number): boolean => {
      const found = parent[row] ? find(row, wanted) : NONE;
      if (found !== NONE && found !== row) edges.set(row, found);
      return found !== NONE;
    };
    const { cause } = linking;
    for (const row of scene.prompts) follow(cause, row, row, TOOL);
    for (const row of scene.decisions) {
      if (!follow(cause, row, row, PROMPT)) note(side.sameStage, row, DECISION);
      for (const witness of folding.behind(row, WITNESS)) follow(cause, row, witness, PROMPT);
    }
    for (const row of scene.tools) {
      if (!follow(cause, row, row, DECISION)) follow(linking.prompt, row, row, PROMPT);
      for (const witness of folding.behind(row, WITNESS)) {
        if (!follow(cause, row, witness, DECISION)) follow(linking.prompt, row, witness, PROMPT);
      }
    }
    for (const row of scene.effects) {
      if (!follow(cause, row, row, TOOL) && !note(side.sameStage, row, EFFECT))
        note(side.effectToDecision, row, DECISION);
    }
  }
  if (table.has('call_id')) linkByCall(scene, linking);
  if (table.has('child_session')) linkBySession(scene, linking);
  return side;
}

function uniqueBy<K>(rows: Int32Array, keyOf: (row: number) => K | undefined): Map<K, number> {
  const index = new Map<K, number>();
  for (const row of rows) {
    const key = keyOf(row);
    if (key !== undefined) index.set(key, index.has(key) ? MANY : row);
  }
  return index;
}

function linkByCall({ table, decisions, tools }: Scene, { cause }: Linking): void {
  const keyOf = callKeys(table, decisions);
  const decisionOf = uniqueBy(decisions, keyOf);
  if (decisionOf.size === 0) return;
  for (const [key, tool] of uniqueBy(tools, keyOf)) {
    const decision = decisionOf.get(key) ?? MANY;
    if (tool !== MANY && decision !== MANY && !cause.isFirm(tool)) cause.set(tool, decision, 'call');
  }
}

/** A sub-agent's log is often a file of its own, which names its session and nothing else of its parent. */
function linkBySession({ table, prompts, tools }: Scene, { cause }: Linking): void {
  const [child, session, origin] = (['child_session', 'session_id', 'origin'] as const).map((name) =>
    table.column(name),
  );
  const starter = new Map<number, number>();
  for (const tool of tools) {
    const known = starter.get(child[tool]);
    if (child[tool] && (known === undefined || table.gap(tool, known) > 0)) starter.set(child[tool], tool);
  }
  for (const prompt of prompts) {
    const tool = starter.get(session[prompt]);
    const isHuman = origin[prompt] === WORD.user_input;
    if (tool !== undefined && !isHuman && !cause.isFirm(prompt)) cause.set(prompt, tool, 'session');
  }
}

/** Gives each event in a run of same-stage edges the cause of the run's first. A cycle leaves them unlinked. */
export function followSameStage(edges: ReadonlyMap<number, number>, cause: Links): void {
  const done = new Set<number>();
  for (const start of edges.keys()) {
    const path: number[] = [];
    let row = start;
    for (; edges.has(row) && !done.has(row) && cause.parent[row] === NONE; row = edges.get(row) as number) {
      done.add(row);
      path.push(row);
    }
    for (const step of path) cause.copy(step, row);
  }
}
