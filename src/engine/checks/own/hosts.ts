import { type ParseEntry, parse } from 'shell-quote';
import { LIMITS } from '../../model/limits';
import { quote } from '../../model/text';
import { NONE, WORD } from '../../model/words';
import { attemptReader } from '../chain-view';
import { unrecorded } from '../claims';
import type { Check, Claim, Rule, RuleContext, Run, Say } from '../rule';
import { parsePath } from './field-path';
import { ALLOWED_HOSTS, OWN_GROUP, ownId } from './names';
import { globMatcher } from './operators';
import { pathReader, perCode } from './values';

const NETWORK_URL = /^\s*(?:https?|wss?|s?ftp|ssh|git):/i;
const CLIENT = /^(?:\S*\/)?(?:curl|wget)$/;
/** Words that stand before the program. */
const PREFIX = /^(?:sudo|env|time|timeout|nohup|exec|\w+=.*|\d+[smh]?)$/s;
const GIT_TRANSFER = /^(?:clone|fetch|pull|push)$/;
/** The word after one of these is data, even if it is a URL. */
const TAKES_DATA =
  /^(?:-[a-zA-Z]*[dHeAFob]|--(?:data|header|referer|user-agent|form|json|post-data|cookie).*)$/;

/** The host as a client would read it: in lower case and Punycode, without user, port or closing dot. */
export function hostOf(url: string): string | undefined {
  if (!NETWORK_URL.test(url)) return undefined;
  try {
    return new URL(url).hostname.toLowerCase().replace(/\.$/, '') || undefined;
  } catch {
    return undefined;
  }
}

function shellWords(line: string): ParseEntry[] {
  // What follows `<<` may be a document, whose lines are not commands.
  const [head] = line.split('<<', 1);
  if (head.length > LIMITS.excerptChars || !/curl|wget|git/.test(head)) return [];
  try {
    return parse(head.replaceAll('\\\n', ' ').replaceAll('\n', ' ; '), (name) => `$${name}`);
  } catch {
    return [];
  }
}

/** The hosts of the URLs that a command line hands to curl, wget or git. */
function hostsOfCommand(line: string): string[] {
  const programs: string[][] = [[]];
  for (const entry of shellWords(line)) {
    const word = typeof entry === 'string' ? entry : 'pattern' in entry ? entry.pattern : undefined;
    if (word === undefined) programs.push([]);
    else if (programs.at(-1)?.length || !PREFIX.test(word)) programs[programs.length - 1].push(word);
  }
  return programs
    .filter(
      ([program = '', verb = '']) => CLIENT.test(program) || (program === 'git' && GIT_TRANSFER.test(verb)),
    )
    .flatMap((words) => words.filter((_, index) => index > 0 && !TAKES_DATA.test(words[index - 1])))
    .flatMap((word) => hostOf(word) ?? [])
    .filter((host) => !/[$`{]/.test(host));
}

/** The first host that is not allowed, and whether every target names a host, or looks as if it should. */
interface Reach {
  readonly stray?: string;
  readonly isPlain: boolean;
  readonly isUrl: boolean;
}

function hostCheck(allowed: readonly string[], context: RuleContext): Check {
  const { table } = context;
  const matchers = allowed.map(globMatcher);
  const isStray = (host?: string): boolean =>
    host !== undefined && !matchers.some((matches) => matches(host));
  const [kind, privilege, result] = (['target_kind', 'privilege', 'result'] as const).map((name) =>
    table.column(name),
  );
  const reader = pathReader(context, parsePath('tool.target'), (target) => target);
  const reachOfTargets = perCode(reader, (value): Reach => {
    const targets: string[] = Array.isArray(value) ? value : [String(value)];
    const hosts = targets.map(hostOf);
    const isUrl = targets.some((target) => NETWORK_URL.test(target));
    return { stray: hosts.find(isStray), isPlain: !hosts.includes(undefined), isUrl };
  });
  // A command may reach more than it names, so it is never plain.
  const reachOfCommand = perCode(reader, (line): Reach => {
    const hosts = hostsOfCommand(String(line));
    return { stray: hosts.find(isStray), isPlain: false, isUrl: hosts.length > 0 };
  });

  const judge = (row: number, stage: 'tool' | 'effect', run: Run, say: Say): void => {
    const holder = reader.holder(row);
    if (holder === NONE) {
      if (run !== 'blocked') say.unsure(() => unrecorded(table, 'target', row));
      return;
    }
    const { stray, isPlain, isUrl } = (kind[holder] === WORD.command ? reachOfCommand : reachOfTargets)(
      holder,
    );
    const claim = (sentence: string): Claim => ({ sentence, rows: [holder], field: 'target', actual: stray });
    const isOutbound =
      isUrl || (stage === 'tool' && (privilege[row] === WORD.egress || kind[row] === WORD.url));
    if (stray)
      say.breach(run, stage, () =>
        claim(`The ${stage} names the host ${quote(stray)}, which is not allowed.`),
      );
    else if (isPlain) say.holds();
    else if (isOutbound && run !== 'blocked')
      say.unsure(() =>
        claim(`The ${stage} is outbound, and its target does not show every host that it reached.`),
      );
  };
  const runOf = attemptReader(table);
  const effectRun = (effect: number): Run =>
    result[effect] === WORD.refused ? 'blocked' : result[effect] === WORD.unknown ? 'unknown' : 'ran';
  return (chain, say) => {
    for (const tool of chain.tools) judge(tool, 'tool', runOf(chain, tool), say);
    for (const effect of chain.effects) judge(effect, 'effect', effectRun(effect), say);
  };
}

export function allowedHostsRule(allowed: readonly string[]): Rule {
  return {
    id: ownId(ALLOWED_HOSTS),
    title: 'A host that is not allowed',
    kind: 'rule',
    group: OWN_GROUP,
    when: `a call or an effect names a host${allowed.length > 0 ? ` other than ${allowed.join(', ')}` : ''}`,
    stages: ['tool', 'effect'],
    needs: { tool: ['target'] },
    limits:
      'It reads URL targets, and the URLs given to curl, wget and git. A script or a redirect can reach others.',
    threat: { stride: 'I', maestro: 'L4', asi: 'ASI02' },
    prepare: (context) => hostCheck(allowed, context),
  };
}
