import { faultsIn } from '../../engine/checks/faults';
import {
  ANSWER_BITS,
  BLOCKED,
  CANNOT_TELL,
  COMPLETE,
  type Judgement,
  stagesIn,
  VIOLATED,
} from '../../engine/checks/judge';
import type { Column } from '../../engine/model/contract';
import { VERDICTS } from '../../engine/model/words';
import {
  coded,
  files,
  flags,
  type Items,
  integers,
  interned,
  nameLists,
  pick,
  type SqlColumn,
  times,
} from '../columns';
import { literal } from '../literal';
import type { Projection } from '../projection';
import { inChunks, SqlTable } from '../table';
import { chainIdColumn } from './records';

function rulesAnswering({ answers, verdicts }: Judgement, answer: number): SqlColumn<Items> {
  const ids = new Map<number, string>();
  for (const [id, codes] of answers) {
    for (let chain = 0; chain < codes.length; chain++)
      if ((codes[chain] & ANSWER_BITS) === answer) ids.set(chain, `${ids.get(chain) ?? ''}\n${id}`);
  }
  return nameLists(
    verdicts.length,
    (chain) => ids.get(chain),
    (chain) => ids.get(chain)?.split('\n').slice(1) ?? [],
  );
}

export function chainsTable(projection: Projection): SqlTable<Items> {
  const { analysis } = projection;
  const { merged: table, chains, judgement } = analysis;
  const anchors = new Int32Array(chains.count).map((_, chain) => chains.anchor(chain));
  const ofAnchor = (name: Column): SqlColumn<Items> => {
    const codes = table.rows.columns[name];
    return interned('text', table.strings, codes && pick(anchors, codes));
  };
  const bits = (values: Uint8Array, names: (bits: number) => readonly string[]): SqlColumn<Items> =>
    nameLists(
      chains.count,
      (chain) => values[chain],
      (chain) => names(values[chain]),
    );
  const { line, length } = table.rows;
  return new SqlTable(
    'chains',
    'One row for each action, under the chosen profile. It is named after its tool event, if it has one.',
    {
      chain_id: [chainIdColumn(projection, (chain) => chain), 'The same under every profile.'],
      verdict: [
        coded('VARCHAR', VERDICTS.map(literal), (chain) => judgement.verdicts[chain] + 1),
        'violated, unverifiable or verified.',
      ],
      timestamp: [times((chain) => table.time(anchors[chain])), 'Of the event that names it, in UTC.'],
      component: [ofAnchor('component'), 'Of that event.'],
      principal: [ofAnchor('principal'), 'Of that event.'],
      operation: [ofAnchor('operation'), 'Of that event.'],
      target: [ofAnchor('target'), 'Of that event.'],
      violated: [rulesAnswering(judgement, VIOLATED), 'The rules that it violates.'],
      cannot_tell: [rulesAnswering(judgement, CANNOT_TELL), 'The rules that cannot tell.'],
      missing: [bits(judgement.missing, stagesIn), 'The stages whose receipt is missing.'],
      faults: [bits(judgement.faults, faultsIn), 'Telemetry faults, F1 to F6.'],
      complete: [
        flags((chain) => judgement.flags[chain] & COMPLETE),
        'It has every receipt and parent edge.',
      ],
      blocked: [flags((chain) => judgement.flags[chain] & BLOCKED), 'It was refused, and did not run.'],
      tools: [integers((chain) => chains.tools.count(chain)), 'How many attempts it has.'],
      effects: [integers((chain) => chains.effects.count(chain)), 'How many effects it has.'],
      prompt_seq: [
        integers((chain) => projection.seq(chains.prompts.first(chain))),
        'The seq of its prompt.',
      ],
      decision_seq: [
        integers((chain) => projection.seq(chains.decisions.first(chain))),
        'The seq of its decision.',
      ],
      seq: [integers((chain) => projection.seq(anchors[chain])), 'The seq of the event that names it.'],
      file: [files(table, (chain) => anchors[chain]), 'Of that event.'],
      line: [integers((chain) => line[anchors[chain]]), 'Of that event.'],
    },
    () => inChunks(new Int32Array(analysis.ordered()), (chain) => length[anchors[chain]]),
  );
}
