/** The taxonomies that rules are tagged with. Each names its edition, because their ids have been renumbered. */
export const TAXONOMIES = {
  stride: {
    title: 'STRIDE',
    edition: 'Microsoft threat model',
    names: {
      S: 'Spoofing',
      T: 'Tampering',
      R: 'Repudiation',
      I: 'Information Disclosure',
      D: 'Denial of Service',
      E: 'Elevation of Privilege',
    },
  },
  maestro: {
    title: 'MAESTRO layer',
    edition: 'Cloud Security Alliance, 2025',
    names: {
      L1: 'Foundation Models',
      L2: 'Data Operations',
      L3: 'Agent Frameworks',
      L4: 'Deployment & Infrastructure',
      L5: 'Evaluation & Observability',
      L6: 'Security & Compliance',
      L7: 'Agent Ecosystem',
    },
  },
  asi: {
    title: 'OWASP Top 10 for Agentic Applications',
    edition: '2026',
    names: {
      ASI01: 'Agent Goal Hijack',
      ASI02: 'Tool Misuse and Exploitation',
      ASI03: 'Identity and Privilege Abuse',
      ASI04: 'Agentic Supply Chain Vulnerabilities',
      ASI05: 'Unexpected Code Execution (RCE)',
      ASI06: 'Memory & Context Poisoning',
      ASI07: 'Insecure Inter-Agent Communication',
      ASI08: 'Cascading Failures',
      ASI09: 'Human-Agent Trust Exploitation',
      ASI10: 'Rogue Agents',
    },
  },
  mast: {
    title: 'MAST failure mode',
    edition: 'arXiv 2503.13657',
    names: {
      'FM-1.1': 'Disobey task specification',
      'FM-1.2': 'Disobey role specification',
      'FM-1.3': 'Step repetition',
      'FM-1.4': 'Loss of conversation history',
      'FM-1.5': 'Unaware of termination conditions',
      'FM-2.1': 'Conversation reset',
      'FM-2.2': 'Fail to ask for clarification',
      'FM-2.3': 'Task derailment',
      'FM-2.4': 'Information withholding',
      'FM-2.5': "Ignored other agent's input",
      'FM-2.6': 'Reasoning-action mismatch',
      'FM-3.1': 'Premature termination',
      'FM-3.2': 'No or incomplete verification',
      'FM-3.3': 'Incorrect verification',
    },
  },
} as const;

export type Taxonomy = keyof typeof TAXONOMIES;
export type Tag<T extends Taxonomy> = keyof (typeof TAXONOMIES)[T]['names'];

export interface Threat {
  readonly stride: Tag<'stride'>;
  readonly maestro: Tag<'maestro'>;
  readonly asi: Tag<'asi'>;
  readonly mast?: Tag<'mast'>;
}
