import { uniformInt } from 'pure-rand/distribution/uniformInt';
import { mersenne } from 'pure-rand/generator/mersenne';
import type { RandomGenerator } from 'pure-rand/types/RandomGenerator';
import { hex32 } from '../engine/model/dictionary';

export const DEFAULT_SEED = 1;

/** Seeded, so that a corpus or an injection is the same bytes on every machine. */
export class Random {
  private readonly generator: RandomGenerator;

  constructor(seed: number) {
    this.generator = mersenne(seed);
  }

  /** Both ends are included. */
  between(low: number, high: number): number {
    return uniformInt(this.generator, low, high);
  }

  hex(digits: number): string {
    let text = '';
    while (text.length < digits) text += hex32(this.generator.next());
    return text.slice(0, digits);
  }

  shuffled<T>(items: readonly T[]): T[] {
    const result = [...items];
    for (let at = result.length - 1; at > 0; at--) {
      const other = this.between(0, at);
      [result[at], result[other]] = [result[other], result[at]];
    }
    return result;
  }
}
