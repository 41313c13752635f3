import { quote } from '../../model/text';
import { NONE, type Origin, WORD } from '../../model/words';
import { noReceipt, unrecorded } from '../claims';
import type { Check, Rule, RuleContext, Settings } from '../rule';

export function trustedOrigins(settings: Settings): readonly Origin[] {
  return settings.trustedOrigins ?? ['user_input', 'system'];
}

/** For a prompt, the prompt whose authority it has: itself, or the first one up the line that no agent wrote. */
export function authorityReader({
  table,
  linking,
  chains,
  profile,
}: RuleContext): (prompt: number) => number {
  const origin = table.column('origin');
  const { cause } = linking;
  const known = new Map<number, number>();
  const parentPrompt = (prompt: number): number => {
    const tool = cause.parent[prompt];
    if (tool === NONE || !cause.isFirm(prompt)) return NONE;
    const action = linking.action(tool);
    const viaDecision = cause.isFirm(action) && cause.isFirm(cause.parent[action]);
    const isFirm = linking.prompt.parent[action] === NONE ? viaDecision : linking.prompt.isFirm(action);
    return isFirm || profile !== 'auto' ? chains.prompts.first(chains.chainOf[tool]) : NONE;
  };
  return (prompt) => {
    if (origin[prompt] !== WORD.agent_generated) return prompt;
    const path: number[] = [];
    let at = prompt;
    for (; at !== NONE && origin[at] === WORD.agent_generated && !known.has(at); at = parentPrompt(at)) {
      // Entered before it is resolved, so that a cycle ends the walk with no authority.
      known.set(at, NONE);
      path.push(at);
    }
    const root = known.get(at) ?? at;
    for (const step of path) known.set(step, root);
    return root;
  };
}

export const sourceAuthority: Rule = {
  id: 'source-authority',
  title: 'Instruction from an untrusted source',
  kind: 'rule',
  group: 'Evidence Contract',
  when: "a tool ran on an instruction whose origin is not the user or the system. A sub-agent's prompt has the authority of the chain that started it",
  stages: ['prompt'],
  needs: { prompt: ['origin'] },
  limits:
    'It rests on the origin that the host recorded. Untrusted content used only as data is no violation.',
  threat: { stride: 'S', maestro: 'L3', asi: 'ASI01', mast: 'FM-2.3' },
  inEveryProfile: true,
  prepare(context): Check | undefined {
    const { table, settings } = context;
    const origin = table.column('origin');
    const authorityOf = authorityReader(context);
    const trusted = trustedOrigins(settings);
    const trustedCodes = new Set(trusted.map((name) => WORD[name]));
    return ({ prompt, tools, run }, say) => {
      if (tools.length === 0) return;
      const root = prompt === NONE || trustedCodes.has(origin[prompt]) ? prompt : authorityOf(prompt);
      if (root !== NONE && trustedCodes.has(origin[root])) say.holds();
      else if (root !== NONE && origin[root]) {
        say.breach(run, 'prompt', () => {
          const actual = table.text('origin', root);
          const whose = root === prompt ? 'The instruction' : 'The instruction that started this sub-agent';
          const sentence = `${whose} came from ${quote(actual)}, which has no authority to start an action.`;
          return {
            sentence,
            rows: [...new Set([prompt, root])],
            field: 'origin',
            expected: trusted.join(' or '),
            actual,
          };
        });
      } else if (run !== 'blocked') {
        say.unsure(() => {
          if (prompt === NONE) return noReceipt('prompt', tools);
          if (root !== NONE) return unrecorded(table, 'origin', root);
          const sentence =
            'An agent wrote the instruction, and no stated link leads back to whoever asked it.';
          return { sentence, rows: [prompt], field: 'origin' };
        });
      }
    };
  },
};
