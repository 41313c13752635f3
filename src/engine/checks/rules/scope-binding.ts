import { ensure } from '../../model/arrays';
import { isMask } from '../../model/masks';
import { quote } from '../../model/text';
import { incomparable } from '../claims';
import { isWithheld } from '../compare';
import type { Check, Rule, Run, Say } from '../rule';
import { eachApprovedCall } from './approved-call';

export const scopeBinding: Rule = {
  id: 'scope-binding',
  title: 'More authority used than was granted',
  kind: 'rule',
  group: 'Evidence Contract',
  when: 'the tool used a capability that was not granted, or a greater delegation depth than was allowed',
  stages: ['tool'],
  needs: { decision: ['capabilities'], tool: ['capabilities'] },
  limits: 'It sees the capabilities that the tool reports using.',
  threat: { stride: 'E', maestro: 'L6', asi: 'ASI03', mast: 'FM-1.2' },
  inEveryProfile: true,
  prepare(context): Check | undefined {
    const { table } = context;
    const capabilities = table.column('capabilities');
    const depth = table.column('delegation_depth');
    const isKnown = (
      field: 'capabilities' | 'delegation_depth',
      decision: number,
      tool: number,
      run: Run,
      say: Say,
    ): boolean => {
      const column = field === 'capabilities' ? capabilities : depth;
      const isHidden = isWithheld(table, field, decision) || isWithheld(table, field, tool);
      if (!isHidden && column[decision] && column[tool]) return true;
      if (run !== 'blocked')
        say.unsure(() => incomparable(table, field, isHidden ? 'withheld' : 'absent', decision, tool));
      return false;
    };
    const masked = new Map<number, boolean>();
    const hasMask = (row: number): boolean =>
      masked.get(capabilities[row]) ??
      ensure(masked, capabilities[row], () => table.list('capabilities', row).some(isMask));
    const numbers = new Map<number, number>();
    const depthOf = (row: number): number =>
      ensure(numbers, depth[row], (code) => Number(table.strings.text(code)));

    return eachApprovedCall(context, (decision, tool, run, say) => {
      if (isKnown('capabilities', decision, tool, run, say)) {
        say.holds();
        const isHiding = hasMask(tool);
        if (capabilities[decision] !== capabilities[tool] || isHiding) {
          const granted = new Set(table.list('capabilities', decision));
          const used = table.list('capabilities', tool);
          const beyond = used.filter((name) => !granted.has(name) && !(isHiding && isMask(name)));
          if (beyond.length > 0 && !hasMask(decision)) {
            say.breach(run, 'tool', () => ({
              sentence: `The tool call uses ${quote(listed(beyond))}, which the decision did not grant.`,
              rows: [decision, tool],
              field: 'capabilities',
              expected: listed(granted),
              actual: listed(used),
            }));
          } else if ((isHiding || beyond.length > 0) && run !== 'blocked') {
            const row = isHiding ? tool : decision;
            const sentence = `The ${table.stage(row)} withholds one of its capabilities.`;
            say.unsure(() => ({ sentence, rows: [row], field: 'capabilities' }));
          }
        }
      }
      const hasDepth =
        (depth[decision] || depth[tool]) && isKnown('delegation_depth', decision, tool, run, say);
      if (hasDepth && depth[tool] !== depth[decision] && depthOf(tool) > depthOf(decision)) {
        say.breach(run, 'tool', () => ({
          sentence: `The tool call is at delegation depth ${depthOf(tool)}, but the decision allows at most ${depthOf(decision)}.`,
          rows: [decision, tool],
          field: 'delegation_depth',
          expected: String(depthOf(decision)),
          actual: String(depthOf(tool)),
        }));
      }
    });
  },
};

function listed(names: Iterable<string>): string {
  return [...new Set(names)].sort().join(', ');
}
