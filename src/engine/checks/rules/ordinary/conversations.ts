import { remembered } from '../../../model/arrays';
import { rowOrder } from '../../../model/order';
import type { EventTable } from '../../../model/table';
import { quote } from '../../../model/text';
import { NONE, TOOL, WORD } from '../../../model/words';
import { WITNESS } from '../../../reconstruct/folding';
import type { Scene } from '../../../reconstruct/scene';
import { type Check, type Explain, type Rule, type RuleContext, type RuleInfo, SILENT } from '../../rule';

/** The prompts and calls of a session and of all its sub-agents, in order. */
export type Conversation = readonly number[];

/** Goes through one conversation and raises a lead on some of its calls. */
export type Finder = (conversation: Conversation, raise: (tool: number, explain: Explain) => void) => void;

const conversationsIn = remembered((_scene: Scene, context: RuleContext) => findConversations(context));

export function promptOf({ chains }: RuleContext, tool: number): number {
  return chains.prompts.first(chains.chainOf[tool]);
}

function findConversations(context: RuleContext): Conversation[] {
  const { table, scene, folding } = context;
  const [format, session, trace, parentSession, childSession, witness] = (
    ['source_format', 'session_id', 'trace_id', 'parent_session', 'child_session', 'witness'] as const
  ).map((name) => table.column(name));
  const own = (row: number): number => session[row] || trace[row] || format[row];
  // A server's log has sessions of its own, so a call belongs where its prompt or its proposal was recorded.
  const sessionOf = (tool: number): number => {
    const prompt = promptOf(context, tool);
    if (prompt !== NONE) return own(prompt);
    return own(folding.behind(tool, WITNESS).find((row) => witness[row] !== WORD.server) ?? tool);
  };

  const parents = new Map<number, number>();
  const rootOf = (start: number): number => {
    let root = start;
    for (let up = parents.get(root); up !== undefined; up = parents.get(root)) root = up;
    for (let at = start; at !== root;) {
      const up = parents.get(at) as number;
      parents.set(at, root);
      at = up;
    }
    return root;
  };
  const join = (child: number, parent: number): void => {
    if (rootOf(child) !== rootOf(parent)) parents.set(rootOf(child), rootOf(parent));
  };
  for (const row of scene.prompts) if (parentSession[row]) join(own(row), parentSession[row]);
  for (const row of scene.tools) if (childSession[row]) join(childSession[row], sessionOf(row));

  const groups: number[][] = [];
  /** By the code of a root session, one more than its place among the groups. */
  const places = new Int32Array(table.strings.size);
  for (const row of scene.tools) {
    if (!format[row]) continue;
    const root = rootOf(sessionOf(row));
    if (places[root]) groups[places[root] - 1].push(row);
    else places[root] = groups.push([row]);
  }
  for (const row of scene.prompts) {
    const place = format[row] && places[rootOf(own(row))];
    if (place) groups[place - 1].push(row);
  }
  const order = rowOrder(table);
  return groups.map((rows) => (rows.length > 1 ? withPromptsFirst(context, rows.sort(order)) : rows));
}

/** A prompt with no time sorts after the calls that have one, so it is moved before the first call that it led to. */
function withPromptsFirst(context: RuleContext, rows: number[]): number[] {
  const { ms } = context.table;
  if (Number.isNaN(ms[rows[0]]) === Number.isNaN(ms[rows[rows.length - 1]])) return rows;
  const stage = context.table.column('stage');
  const ordered = new Set(rows.flatMap((row) => (stage[row] === TOOL ? [promptOf(context, row), row] : row)));
  ordered.delete(NONE);
  return [...ordered];
}

/** A lead that is found in the course of a conversation. It reads only imported events, and any format's alike. */
export function conversationLead(
  info: Omit<RuleInfo, 'kind' | 'group' | 'stages'>,
  prepare: (context: RuleContext) => Finder,
): Rule {
  return {
    ...info,
    kind: 'lead',
    group: 'Ordinary logs',
    stages: ['tool'],
    prepare(context): Check | undefined {
      if (!context.table.has('source_format') || context.scene.tools.length === 0) return undefined;
      const conversations = conversationsIn(context.scene, context);
      const leads = new Map<number, Explain>();
      const find = prepare(context);
      const raise = leads.set.bind(leads);
      for (const conversation of conversations) find(conversation, raise);
      if (leads.size === 0) return SILENT;
      return ({ tools }, say) => {
        for (const tool of tools) {
          const explain = leads.get(tool);
          if (explain) say.lead(explain);
        }
      };
    },
  };
}

/** A call as a sentence names it: the tool, and its target if it has one. */
export function nameCall(table: EventTable, tool: number, withTarget = true): string {
  const target = withTarget ? table.text('target', tool) : undefined;
  return `${quote(table.text('operation', tool))}${target ? ` (${quote(target)})` : ''}`;
}

/** Ends a sentence about a call that may not have run. */
export function fate(table: EventTable, tool: number): string {
  const status = table.text('status', tool);
  return status === 'denied'
    ? ' That call was refused.'
    : status === 'not_started'
      ? ' That call did not start.'
      : '';
}

/** Text that may be JSON, with the escapes undone that would glue two words together. */
export function plainText(table: EventTable, column: 'text' | 'arguments' | 'output', row: number): string {
  const text = table.text(column, row) ?? '';
  return text.includes('\\')
    ? text.replace(/(?<!\\)\\+[nrt]/g, '\n').replace(/(?<!\\)\\+(["/])/g, '$1')
    : text;
}

/** The rows from a source to a sink, through the calls and prompts that pass between an agent and its sub-agents. */
export function pathBetween(context: RuleContext, source: number, sink: number): number[] {
  const origin = context.table.column('origin');
  const delegations = (tool: number): number[] => {
    const steps = new Set<number>();
    for (let at = tool; at !== NONE && steps.size < 16;) {
      const prompt = promptOf(context, at);
      if (prompt === NONE || origin[prompt] !== WORD.agent_generated) break;
      at = context.linking.cause.parent[prompt];
      if (at === NONE || steps.has(at)) break;
      steps.add(at);
    }
    return [...steps];
  };
  const [up, down] = [delegations(source), delegations(sink)];
  const between = [
    ...up.filter((row) => !down.includes(row)),
    ...down.filter((row) => !up.includes(row)).reverse(),
  ];
  return [...new Set([source, ...between, sink])];
}
