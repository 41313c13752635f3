import { remembered } from '../model/arrays';
import type { EventTable } from '../model/table';
import type { Profile } from '../model/words';
import { mask } from '../profiles/mask';
import { linkByCause } from './by-cause';
import { linkByTime } from './by-time';
import { chainsByTrace } from './by-trace';
import { type Chains, chainsFromLinks } from './chains';
import { Folding } from './folding';
import type { LinkJudgement } from './judgements';
import type { Linking } from './links';
import { doubtRefusedCalls } from './refusals';
import { foldRepeats } from './repeats';
import { type Cast, castOf, type Scene } from './scene';
import { foldWitnesses } from './witnesses';

/** A table with its repeats and witnesses folded. It is the same under every profile. */
export interface Folded {
  /** A call here also has the values that only its other witnesses recorded. */
  readonly table: EventTable;
  readonly folding: Folding;
  readonly cast: Cast;
}

export const fold = remembered((recorded: EventTable): Folded => {
  const folding = new Folding(recorded.size);
  foldRepeats(recorded, folding);
  const table = foldWitnesses(recorded, folding);
  const cast = castOf(recorded, folding);
  return { table: doubtRefusedCalls(table, folding, cast), folding, cast };
});

export interface Reconstruction {
  readonly scene: Scene;
  readonly linking: Linking;
  readonly chains: Chains;
}

export function reconstruct(
  { table, folding, cast }: Folded,
  profile: Profile,
  judgements: readonly LinkJudgement[] = [],
): Reconstruction {
  const scene: Scene = { ...cast, table: mask(table, profile), folding };
  if (profile === 'p1') {
    const [linking, chains] = chainsByTrace(scene);
    return { scene, linking, chains };
  }
  const linking =
    profile === 'p0'
      ? linkByTime(scene)
      : linkByCause(scene, profile === 'auto', profile === 'auto' ? judgements : []);
  return { scene, linking, chains: chainsFromLinks(scene, linking) };
}
