import { byName } from '../../model/arrays';
import { asArray, asObject, asText, type JsonObject } from '../../model/json';
import type { ImportedEvent } from '../format';

export interface Targets {
  readonly kind: NonNullable<ImportedEvent['target_kind']>;
  /** The main target first. */
  readonly all: readonly string[];
}

/** Argument names that hold a target, the most telling first. They are compared without case or separators. */
const KEYS: readonly [Targets['kind'], string][] = [
  ['url', 'url urls endpoint href webhookurl'],
  ['resource', 'to recipient recipients cc bcc'],
  [
    'file',
    'filepath notebookpath absolutepath targetfile path paths filepaths filename file files directory dir dirpath',
  ],
  [
    'resource',
    'uri resource resourceid arn channel channelid table tablename bucket repository repo email account',
  ],
  ['resource', 'target targets id key name'],
  ['resource', 'sql query pattern'],
];
const RANKS = new Map(
  KEYS.flatMap(([kind, names], group) =>
    names.split(' ').map((name, place) => [name, { kind, group, rank: group * 100 + place }] as const),
  ),
);
const ID_GROUP = 4;
const ANY_ID = { kind: 'resource', group: ID_GROUP, rank: ID_GROUP * 100 + 99 } as const;
/** In these groups every key that is present names a target, and not only the first. */
const PLURAL_GROUPS = 3;

type Rank = { kind: Targets['kind']; group: number; rank: number } | null;

const rankOf = byName(
  (key): Rank =>
    RANKS.get(key.replace(/[_-]/g, '').toLowerCase()) ?? (/(?:_id|[a-z]Id)$/.test(key) ? ANY_ID : null),
);

function texts(value: unknown): string[] {
  const text = asText(value);
  return text ? [text] : asArray(value).flatMap((item) => asText(item) ?? asText(asObject(item).path) ?? []);
}

/** What a tool's arguments point at. The order of their keys plays no part, as logs do not keep it. */
export function targetsOf(args: JsonObject): Targets | undefined {
  const { owner, repo, source, destination } = args;
  if (typeof owner === 'string' && typeof repo === 'string') {
    const number = asText(args.issue_number ?? args.pull_number ?? args.pullNumber);
    const inside = number ? `#${number}` : typeof args.path === 'string' ? `/${args.path}` : '';
    return { kind: 'resource', all: [`${owner}/${repo}${inside}`] };
  }
  if (typeof destination === 'string' && destination) {
    const kind = /^https?:/i.test(destination)
      ? 'url'
      : /^(?:[.~]*\/|\w:\\)/.test(destination)
        ? 'file'
        : 'resource';
    return { kind, all: [destination, ...texts(source)] };
  }
  const found: { key: string; rank: NonNullable<Rank>; values: string[] }[] = [];
  for (const key in args) {
    const rank = rankOf(key);
    const values = rank && texts(args[key]);
    if (rank && values?.length) found.push({ key, rank, values });
  }
  if (found.length === 0) return undefined;
  if (found.length > 1) found.sort((a, b) => a.rank.rank - b.rank.rank || (a.key < b.key ? -1 : 1));
  const { group, kind } = found[0].rank;
  const all =
    found.length > 1 && group < PLURAL_GROUPS
      ? found.flatMap(({ rank, values }) => (rank.group === group ? values : []))
      : found[0].values;
  return { kind: kind === 'resource' && /^https?:\/\//i.test(all[0]) ? 'url' : kind, all };
}

/** The files that a Codex patch names, and whether it deletes one. */
export function patchTargets(patch: string): Targets & { deletes: boolean } {
  const headers = [...patch.matchAll(/^\*\*\* (Add File|Update File|Delete File|Move to): (.+)$/gm)];
  return {
    kind: 'file',
    all: [...new Set(headers.map((header) => header[2].trim()))],
    deletes: headers.some((header) => header[1] === 'Delete File'),
  };
}
