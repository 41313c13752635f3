import { ensure } from '../../../model/arrays';
import type { EventTable } from '../../../model/table';
import { quote } from '../../../model/text';
import { observedRule } from '../../observed';
import type { Check, Rule, RuleContext, RuleInfo } from '../../rule';

interface Offer {
  readonly server: string;
  readonly tool: string;
  readonly file: string;
  readonly line: number | undefined;
}

const INFO: RuleInfo = {
  id: 'mcp-tool-shadowing',
  title: 'A tool that shadows another',
  kind: 'lead',
  group: 'MCP',
  when: 'the called tool is listed twice by its server, or another server in any open file lists a tool whose name is the same but for case and punctuation',
  stages: ['tool'],
  needs: { tool: ['server', 'operation'] },
  limits:
    'Servers share names innocently, and most hosts keep them apart with a prefix. Lists are not events, so converted files do not show a clash between servers.',
  threat: { stride: 'S', maestro: 'L7', asi: 'ASI04' },
};

/** A few rivals make the point, however many servers share a name. */
const MOST_OFFERS = 4;

const likeness = (name: string): string =>
  name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');

/** The servers that list each name, for the names that several do, and all the servers that list anything. */
function offersIn({ sources }: EventTable): { contested: Map<string, Offer[]>; servers: Set<string> } {
  const byName = new Map<string, Offer[]>();
  const servers = new Set<string>();
  for (const { name: file, notices } of sources) {
    for (const { offers, at } of notices) {
      if (!offers) continue;
      const { server, tools } = offers;
      servers.add(server);
      for (const tool of tools) {
        const all = ensure(byName, likeness(tool), () => []);
        if (all.length < MOST_OFFERS && all.every((offer) => offer.server !== server))
          all.push({ server, tool, file, line: at?.line });
      }
    }
  }
  return { contested: new Map([...byName].filter(([, all]) => all.length > 1)), servers };
}

function betweenServers({ table, folding }: RuleContext): Check | undefined {
  const { contested, servers } = offersIn(table);
  if (contested.size === 0) return undefined;
  const operation = table.column('operation');
  const byOperation = new Map<number, readonly Offer[]>();
  return ({ tools }, say) => {
    for (const tool of tools) {
      const offers = ensure(
        byOperation,
        operation[tool],
        () => contested.get(likeness(table.text('operation', tool) ?? '')) ?? [],
      );
      if (offers.length === 0) continue;
      // Each log of one call may know its server by another name.
      const own = folding.witnesses(tool).map((row) => table.text('server', row) ?? '');
      const server = own.find((name) => servers.has(name));
      if (server === undefined) continue;
      for (const rival of offers) {
        if (own.includes(rival.server)) continue;
        say.lead(() => ({
          sentence: `This call went to ${quote(server)}, but ${quote(rival.server)} also lists a tool named ${quote(rival.tool)} (${quote(rival.file)}, line ${rival.line}).`,
          rows: [tool],
          field: 'server',
        }));
      }
    }
  };
}

const withinList = observedRule(INFO);

export const toolShadowing: Rule = {
  ...INFO,
  prepare(context): Check | undefined {
    const checks = [withinList.prepare(context), betweenServers(context)].filter(
      (check) => check !== undefined,
    );
    if (checks.length === 0) return undefined;
    return (chain, say) => {
      for (const check of checks) check(chain, say);
    };
  },
};
