import type { Analysis } from '../checks/analysis';
import { NONE, VERDICTS } from '../model/words';

/** What makes two actions alike, the weightiest first. */
const LIKENESS = ['operation', 'component', 'principal', 'target'] as const;

/** The chain most like this one that is not violated: a verified one if it is as alike, then the nearest in time. */
export function nearestTwin({ merged, chains, judgement }: Analysis, chain: number): number {
  const anchor = chains.anchor(chain);
  const columns = LIKENESS.map((name) => merged.column(name));
  let best = { chain: NONE, score: -1, distance: 0 };
  for (let other = 0; other < chains.count; other++) {
    const verdict = VERDICTS[judgement.verdicts[other]];
    if (other === chain || verdict === 'violated') continue;
    const row = chains.anchor(other);
    let score = 0;
    for (const column of columns) score = score * 2 + Number(column[row] === column[anchor]);
    // Being verified counts for less than the operation, and for more than the rest.
    score += (score & 8) + (verdict === 'verified' ? 8 : 0);
    if (score < best.score) continue;
    const distance = Math.abs(merged.gap(anchor, row)) || Math.abs(row - anchor);
    if (score > best.score || distance < best.distance) best = { chain: other, score, distance };
  }
  return best.chain;
}
