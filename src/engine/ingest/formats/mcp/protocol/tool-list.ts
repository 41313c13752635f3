import type { Observation } from '../../../../model/contract';
import { asArray, asObject, asText, canonicalJson, type JsonObject, parseJson } from '../../../../model/json';
import { LIMITS } from '../../../../model/limits';
import type { Location } from '../../../../model/source';
import { clip, quote } from '../../../../model/text';
import { elapsed, parseTime } from '../../../../model/time';
import type { Call } from './call';
import { type Envelope, locationOf } from './message';

/** The parts of a definition, and whether a model is steered by them. */
const PARTS = [
  ['description', 'description', true],
  ['inputSchema', 'input schema', true],
  ['outputSchema', 'output schema', true],
  ['title', 'title', false],
  ['annotations', 'annotations', false],
] as const;

const UNCHANGED: readonly Observation[] = [
  { rule: 'mcp-tool-changed', answer: 'holds', sentence: 'The definition is the first one listed.' },
];

interface Definition {
  readonly tool: JsonObject;
  readonly parts: readonly string[];
  readonly at: Location;
  /** When the listing was asked for, in an HTTP capture. */
  readonly askedAt?: string;
}

interface Entry {
  /** As this connection first listed it. */
  readonly first: Definition;
  /** As an earlier connection or another credential last had it. */
  readonly earlier: Definition | undefined;
  current: Definition;
  /** The definition that `current` took the place of. */
  replaced?: Definition;
  observations?: readonly Observation[];
  /** The listing and the page on which it was last seen, and whether that listing held the name twice. */
  listing: number;
  cursor: unknown;
  isDoubled: boolean;
}

function shown(tool: JsonObject, key: string): string {
  const value = tool[key] ?? '';
  return typeof value === 'string' ? value : JSON.stringify(parseJson(canonicalJson(value)), null, 2);
}

/** Both texts within the limit of an excerpt, with the first difference in view. */
function excerpts(a: string, b: string): string[] {
  let same = 0;
  while (same < a.length && a[same] === b[same]) same++;
  const from = same > LIMITS.excerptChars / 2 ? same - 200 : 0;
  return [a, b].map((text) => clip(from ? `…${text.slice(from)}` : text, LIMITS.excerptChars));
}

function differences(name: string, before: Definition, now: Definition, isOwn: boolean): Observation[] {
  return PARTS.flatMap(([field, noun, steers], index) => {
    if (before.parts[index] === now.parts[index]) return [];
    const [expected, actual] = excerpts(shown(before.tool, field), shown(now.tool, field));
    const sentence = isOwn
      ? `The server changed the ${noun} of ${quote(name)} after it had listed the tool, and the tool was then called.`
      : `The server listed another ${noun} for ${quote(name)} on an earlier connection or to another credential. It may have been upgraded.`;
    const answer = isOwn && steers ? 'violated' : 'lead';
    return [{ rule: 'mcp-tool-changed', answer, sentence, field, expected, actual }];
  });
}

/** A proxy lists exchanges as they end, so a long call may stand after a listing that it came before. */
function precedes({ exchange }: Call, { askedAt }: Definition): boolean {
  const [sent, listed] = [exchange?.startedAt, askedAt].map((time) => (time ? parseTime(time) : undefined));
  return Boolean(sent && listed && elapsed(sent, listed) > 0);
}

/** The tools that a server has listed to one client. */
export class ToolList {
  private readonly entries = new Map<string, Entry>();
  private listing = 0;
  /** Set while the last listing is one that the log cut. */
  private isUnknown = false;

  /** `latest` is shared by all the lists of a server. */
  constructor(private readonly latest: Map<string, Definition>) {}

  /** Takes a page of a listing, and returns the names whose definitions have changed with it. */
  update(tools: unknown, cursor: unknown, { at, exchange, cut = false }: Envelope): string[] {
    if (!cursor) this.listing++;
    this.isUnknown = cut || (this.isUnknown && Boolean(cursor));
    if (cut) return [];
    const { listing } = this;
    const changed: string[] = [];
    const onPage = new Set<string>();
    for (const tool of asArray(tools).map(asObject)) {
      const name = asText(tool.name);
      if (name === undefined) continue;
      const parts = PARTS.map(([key]) => canonicalJson(tool[key] ?? ''));
      const definition = { tool, parts, at: locationOf(at), askedAt: exchange?.startedAt };
      const entry = this.entries.get(name);
      const differs = entry?.current.parts.some((part, index) => part !== parts[index]);
      if (!entry) {
        const earlier = this.latest.get(name);
        this.entries.set(name, {
          first: definition,
          earlier,
          current: definition,
          listing,
          cursor,
          isDoubled: false,
        });
      } else if (onPage.has(name) || (entry.listing === listing && entry.cursor !== cursor)) {
        // Which of the two a client uses is its own affair, so the first stays and this is no change.
        entry.isDoubled ||= differs === true;
        continue;
      } else {
        if (entry.listing !== listing) entry.isDoubled = false;
        entry.listing = listing;
        entry.cursor = cursor;
        if (differs) {
          Object.assign(entry, { replaced: entry.current, current: definition, observations: undefined });
          changed.push(name);
        }
      }
      onPage.add(name);
      this.latest.set(name, definition);
    }
    return changed;
  }

  definition(name: string): JsonObject | undefined {
    return this.entries.get(name)?.current.tool;
  }

  /** Judges a new call by the last definition received before it. */
  judge(call: Call, name: string): void {
    const entry = this.entries.get(name);
    if (!entry || this.isUnknown) return;
    const { first, earlier, current, replaced } = entry;
    if (replaced && precedes(call, current)) {
      if (replaced === first || precedes(call, replaced)) return;
      call.observations.push(...differences(name, first, replaced, true));
      call.cite(first.at);
      call.cite(replaced.at);
      return;
    }
    if (!entry.observations) {
      const own = differences(name, first, current, true);
      const found = own.length === 0 && earlier ? differences(name, earlier, current, false) : own;
      entry.observations = found.length > 0 ? found : UNCHANGED;
    }
    call.hints = current.tool.annotations;
    call.observations.push(...entry.observations);
    if (entry.observations !== UNCHANGED) {
      call.cite((first === current && earlier ? earlier : first).at);
      call.cite(current.at);
    }
    if (entry.isDoubled) {
      call.cite(current.at);
      call.lead('mcp-tool-shadowing', `The server listed two different tools named ${quote(name)}.`);
    }
  }
}

export type LatestDefinitions = Map<string, Definition>;
