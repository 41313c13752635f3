import { rowOrder } from '../model/order';
import { NONE } from '../model/words';
import { ChainBuilder, type Chains } from './chains';
import { Linking } from './links';
import type { Scene } from './scene';

/** P1: one trace is one chain. Each event hangs from the trace's first event of the stage before. */
export function chainsByTrace({ table, prompts, decisions, tools, effects }: Scene): [Linking, Chains] {
  const linking = new Linking(table.size);
  const builder = new ChainBuilder(table);
  const trace = table.column('trace_id');
  const imported = table.column('source_format');
  const order = rowOrder(table);
  const chainOfTrace = new Int32Array(table.strings.size);
  const join = (row: number, mayOpen: boolean): void => {
    let chain = chainOfTrace[trace[row]] - 1;
    if (chain === NONE && !mayOpen) return;
    if (chain === NONE) chain = builder.open();
    if (trace[row]) chainOfTrace[trace[row]] = chain + 1;
    builder.add(chain, row);
  };
  for (const row of tools) join(row, true);
  for (const row of decisions) join(row, true);
  for (const row of effects) join(row, !imported[row]);
  for (const row of prompts) join(row, false);

  const chains = builder.finish(order);
  for (let chain = 0; chain < chains.count; chain++) {
    const [prompt, decision, tool] = [chains.prompts, chains.decisions, chains.tools].map((all) =>
      all.first(chain),
    );
    if (prompt !== NONE)
      for (const row of chains.decisions.all(chain)) linking.cause.set(row, prompt, 'trace');
    if (tool !== NONE) for (const row of chains.effects.all(chain)) linking.cause.set(row, tool, 'trace');
    for (const row of chains.tools.all(chain)) {
      if (decision !== NONE) linking.cause.set(row, decision, 'trace');
      else if (prompt !== NONE) linking.prompt.set(row, prompt, 'trace');
    }
  }
  return [linking, chains];
}
