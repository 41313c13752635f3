import type { Analysis } from '../engine/checks/analysis';
import { remembered } from '../engine/model/arrays';
import { Dictionary } from '../engine/model/dictionary';
import { orderedRows } from '../engine/model/order';
import type { EventTable } from '../engine/model/table';
import { NONE } from '../engine/model/words';

const IDS_AT_ONCE = 16_384;

/** Events in their one order. An event's place in it is its `seq`. */
export interface Sequence {
  readonly rows: Int32Array;
  readonly seqOf: Int32Array;
}

export const sequenceOf = remembered((table: EventTable): Sequence => {
  const rows = new Int32Array(orderedRows(table, () => true));
  const seqOf = new Int32Array(table.size);
  for (let seq = 0; seq < rows.length; seq++) seqOf[rows[seq]] = seq;
  return { rows, seqOf };
});

/** What the tables of one analysis share. */
export class Projection {
  readonly sequence: Sequence;
  /** Filled by `makeIds`. */
  readonly chainIds: Dictionary;
  private readonly idCodes: Int32Array;

  constructor(readonly analysis: Analysis) {
    const { count } = analysis.chains;
    this.sequence = sequenceOf(analysis.merged);
    this.chainIds = new Dictionary(count + 256, count * 16 + 1024);
    this.idCodes = new Int32Array(count);
  }

  /** Pauses after each block of chains. */
  *makeIds(): Generator<void> {
    const { analysis, idCodes, chainIds } = this;
    for (let chain = 0; chain < idCodes.length; chain++) {
      if (chain % IDS_AT_ONCE === 0) yield;
      idCodes[chain] = chainIds.intern(analysis.chainId(chain));
    }
  }

  /** The code in `chainIds` of a chain's id, or 0 for `NONE`. */
  idCode(chain: number): number {
    return chain === NONE ? 0 : this.idCodes[chain];
  }

  /** `NONE` stays `NONE`. */
  seq(row: number): number {
    return row === NONE ? NONE : this.sequence.seqOf[row];
  }
}

export function chainOfRow({ chains, folding }: Analysis, row: number): number {
  return chains.chainOf[folding.primaryOf(row)];
}
