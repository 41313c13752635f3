import { orderedRows } from '../model/order';
import { EFFECT, NONE, PROMPT, TOOL } from '../model/words';
import { PRIMARY } from './folding';
import { Linking } from './links';
import type { Scene } from './scene';

/** P0: each effect goes to the nearest tool, each tool to the nearest earlier decision and prompt. */
export function linkByTime({ table, folding }: Scene): Linking {
  const linking = new Linking(table.size);
  const stage = table.column('stage');
  const latest = [NONE, NONE, NONE, NONE, NONE];
  let waiting: number[] = [];
  for (const row of orderedRows(table, (row) => folding.kind[row] === PRIMARY)) {
    const before = latest[stage[row] - 1];
    if (stage[row] !== PROMPT && before !== NONE) linking.cause.set(row, before, 'time');
    if (stage[row] === EFFECT) waiting.push(row);
    if (stage[row] === TOOL) {
      if (latest[PROMPT] !== NONE) linking.prompt.set(row, latest[PROMPT], 'time');
      for (const effect of waiting) {
        const isNearer = latest[TOOL] === NONE || table.gap(effect, row) < table.gap(latest[TOOL], effect);
        if (isNearer) linking.cause.set(effect, row, 'time');
      }
      waiting = [];
    }
    latest[stage[row]] = row;
  }
  return linking;
}
