import type { EventTable } from '../model/table';
import { NONE, WORD } from '../model/words';
import type { Chains } from '../reconstruct/chains';
import { type Folding, WITNESS } from '../reconstruct/folding';
import type { Linking } from '../reconstruct/links';
import type { ChainView, Run } from './rule';

/** Whether a tool event says that it ran. */
export function runReader(table: EventTable): (tool: number) => Run {
  const status = table.column('status');
  const unanswered = table.column('unanswered');
  return (tool) => {
    if (status[tool] === WORD.denied || status[tool] === WORD.not_started) return 'blocked';
    return unanswered[tool] ? 'unknown' : 'ran';
  };
}

export function writeReader(table: EventTable): (effect: number) => boolean {
  const access = table.column('access');
  const result = table.column('result');
  return (effect) =>
    access[effect] !== WORD.read && (result[effect] === 0 || result[effect] === WORD.applied);
}

export class ChainViewer {
  private readonly runOf: (tool: number) => Run;
  private readonly isWrite: (effect: number) => boolean;
  private readonly outcome: Int32Array;

  constructor(
    table: EventTable,
    private readonly linking: Linking,
    private readonly chains: Chains,
  ) {
    this.runOf = runReader(table);
    this.isWrite = writeReader(table);
    this.outcome = table.column('outcome');
  }

  /** The chain with all its links. */
  whole(index: number): ChainView {
    const { chains } = this;
    return this.view(
      index,
      chains.prompts.first(index),
      chains.decisions.first(index),
      chains.effects.all(index),
    );
  }

  /** The chain without what is only inferred to belong to it: the same object, if nothing is. */
  firm(whole: ChainView): ChainView {
    const { cause, prompt: promptLinks } = this.linking;
    const tool = whole.tools.length > 0 ? whole.tools[0] : NONE;
    const decision = tool !== NONE && cause.isInferred(tool) ? NONE : whole.decision;
    const hasOwnPrompt = tool !== NONE && promptLinks.parent[tool] !== NONE;
    const isPromptFirm = hasOwnPrompt
      ? promptLinks.isFirm(tool)
      : whole.decision === NONE || (decision !== NONE && !cause.isInferred(decision));
    const prompt = isPromptFirm ? whole.prompt : NONE;
    let effects = whole.effects;
    for (const effect of whole.effects) {
      if (!cause.isInferred(effect)) continue;
      effects = effects.filter((row) => !cause.isInferred(row));
      break;
    }
    const isWhole = prompt === whole.prompt && decision === whole.decision && effects === whole.effects;
    return isWhole ? whole : this.view(whole.index, prompt, decision, effects);
  }

  private view(index: number, prompt: number, decision: number, effects: readonly number[]): ChainView {
    const tools = this.chains.tools.all(index);
    const writes = effects.length === 1 && this.isWrite(effects[0]) ? effects : effects.filter(this.isWrite);
    let run: Run =
      tools.length > 0 || (decision !== NONE && this.outcome[decision] === WORD.deny) ? 'blocked' : 'unknown';
    for (const tool of tools) {
      const own = this.runOf(tool);
      if (own === 'ran' || (own === 'unknown' && writes.length > 0)) run = 'ran';
      else if (own === 'unknown' && run !== 'ran') run = 'unknown';
    }
    return { index, prompt, decision, tools, effects, writes, run };
  }
}

/** Whether one attempt ran. An unanswered call did if its effect is on record. */
export function attemptReader(table: EventTable): (chain: ChainView, tool: number) => Run {
  const runOf = runReader(table);
  return (chain, tool) => (chain.tools.length === 1 ? chain.run : runOf(tool));
}

/** Every record behind a chain, the other witnesses included. */
export function recordsOf({ prompt, decision, tools, effects }: ChainView, folding: Folding): number[] {
  const records: number[] = [];
  const add = (row: number): void => {
    if (row === NONE) return;
    records.push(row);
    for (const witness of folding.behind(row, WITNESS)) records.push(witness);
  };
  add(prompt);
  add(decision);
  tools.forEach(add);
  effects.forEach(add);
  return records;
}
