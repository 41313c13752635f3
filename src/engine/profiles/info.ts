import type { Profile } from '../model/words';

export interface ProfileInfo {
  readonly label: string;
  readonly name: string;
  readonly linksBy: string;
  readonly cannotSee: string;
}

export const PROFILE_INFO: Record<Profile, ProfileInfo> = {
  p0: {
    label: 'P0',
    name: 'fragmented',
    linksBy:
      'Time: each effect goes to the nearest tool, each tool to the nearest earlier decision and prompt.',
    cannotSee: 'Which events belong together, or what was approved.',
  },
  p1: {
    label: 'P1',
    name: 'correlated',
    linksBy: 'Trace id: one trace is one chain.',
    cannotSee: 'What caused what within a trace, or what was approved.',
  },
  p2: {
    label: 'P2',
    name: 'causal',
    linksBy: 'Parent edges; where one is absent or dangling, the action id.',
    cannotSee: 'The values that were approved, executed and observed.',
  },
  p3: {
    label: 'P3',
    name: 'threat-guided',
    linksBy: 'As P2, and it sees the binding fields.',
    cannotSee: 'That a link is wrong: it trusts every link that it makes.',
  },
  auto: {
    label: 'Auto',
    name: 'best evidence',
    linksBy: 'Parent edges; where one is absent or dangling, a vote of every key that survives.',
    cannotSee: 'What no source recorded.',
  },
};
