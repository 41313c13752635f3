import type { Observation } from '../../../../model/contract';
import { asArray, asObject, asText, canonicalJson, type JsonObject } from '../../../../model/json';
import { LIMITS } from '../../../../model/limits';
import type { Location } from '../../../../model/source';
import { clip, quote } from '../../../../model/text';
import type { Output } from '../../../format';
import { decodeSegment } from '../ap2/sd-jwt';
import { observe } from '../sighting';
import { agentName } from './dialects';

export interface Card {
  readonly name: string;
  readonly at: Location;
  readonly extensions: readonly string[];
  readonly facets: Readonly<Record<string, string>>;
  /** What a call made under this card is told, and the earlier card that this rests on. */
  readonly leads: readonly Observation[];
  readonly first?: Card;
}

const texts = (values: readonly unknown[]): string[] =>
  [...new Set(values.flatMap((one) => asText(one) ?? []))].sort();

export const extensionsOf = (card: JsonObject): string[] =>
  texts(asArray(asObject(card.capabilities).extensions).map((extension) => asObject(extension).uri));

function endpointsOf({ url, supportedInterfaces, additionalInterfaces }: JsonObject): string[] {
  const listed = [...asArray(supportedInterfaces), ...asArray(additionalInterfaces)];
  return texts([url, ...listed.map((one) => asObject(one).url)]);
}

/** The parts of a card that decide where requests go, how they are protected and what a model is told. */
function facetsOf(card: JsonObject): Record<string, string> {
  const signers = asArray(card.signatures).map((signature) => {
    const { kid, jku } = asObject(decodeSegment(asText(asObject(signature).protected) ?? ''));
    return [kid, jku].filter(asText).join(' at ') || 'unnamed key';
  });
  const skills = asArray(card.skills).map((skill) =>
    [asObject(skill).id, asObject(skill).description].map(asText).join(': '),
  );
  const security = [card.securitySchemes, card.security ?? card.securityRequirements].filter(Boolean);
  return {
    endpoints: endpointsOf(card).join(', '),
    signers: texts(signers).join(', '),
    extensions: extensionsOf(card).join(', '),
    authentication: security.length > 0 ? canonicalJson(security) : '',
    description: [card.name, card.description, ...skills.sort()].filter(asText).join('\n'),
  };
}

const LOOPBACK = /^(?:localhost|127(?:\.\d+){3}|0\.0\.0\.0|\[::1?\])$/;

/** The host in an agent's name. A label such as `shop` names none. */
function hostOf(agent: string): string | undefined {
  const host = /^(?:\[[^\]]*\]|[^/:]*)/.exec(agent)?.[0].toLowerCase() ?? '';
  return LOOPBACK.test(host) ? 'localhost' : /^[\w-]+(?:\.[\w-]+)+$/.test(host) ? host : undefined;
}

function isElsewhere(origin: string, endpoint: string): boolean {
  const [from, to] = [hostOf(origin)?.replace(/^www\./, ''), hostOf(endpoint)];
  return from !== undefined && to !== undefined && from !== to && !to.endsWith(`.${from}`);
}

const shown = (text: string): string => clip(text || '(none)', LIMITS.excerptChars);

/** The agent cards of a capture, by where they came from and by where they point. */
export class Cards {
  private readonly byOrigin = new Map<string, Card>();
  private readonly byAgent = new Map<string, Card>();

  constructor(private readonly notice: Output['notice']) {}

  /** `origin` is the agent that the card was fetched from, if the log says. */
  take(body: JsonObject, origin: string | undefined, at: Location): void {
    const name = asText(body.name) ?? '?';
    const facets = facetsOf(body);
    const previous = this.byOrigin.get(origin ?? name);
    const first = previous?.first ?? previous;
    const changed = Object.keys(facets).filter((facet) => first && first.facets[facet] !== facets[facet]);
    const leads = changed.map((field) =>
      observe(
        'a2a-card-changed',
        'lead',
        `The card of ${quote(origin ?? name)} changed its ${field}, and the agent was then called.`,
        { field, expected: shown(first?.facets[field] ?? ''), actual: shown(facets[field]) },
      ),
    );
    const isNews = !previous || Object.keys(facets).some((facet) => previous.facets[facet] !== facets[facet]);
    if (isNews && changed.length > 0) {
      const sentence = `The card of ${quote(origin ?? name)} changed its ${changed.join(' and ')}.`;
      this.notice({ rule: 'a2a-card-changed', sentence, at });
    }
    const card: Card = { name, at, extensions: extensionsOf(body), facets, leads, first };
    this.byOrigin.set(origin ?? name, card);
    this.byAgent.set(name, card).set(origin ?? name, card);
    for (const endpoint of new Set(endpointsOf(body).map(agentName))) {
      let own = card;
      if (origin !== undefined && isElsewhere(origin, endpoint)) {
        const points = `The card fetched from ${quote(origin)} points to another host, ${quote(endpoint)}`;
        const difference = { field: 'server', expected: origin, actual: endpoint };
        const lead = observe(
          'a2a-card-elsewhere',
          'lead',
          `${points}, and this request went there.`,
          difference,
        );
        own = { ...card, leads: [lead, ...leads] };
        if (isNews) this.notice({ rule: 'a2a-card-elsewhere', sentence: `${points}.`, at });
      }
      this.byAgent.set(endpoint, own);
      // Some logs name an agent by its host alone.
      const host = hostOf(endpoint);
      if (host) this.byAgent.set(`host ${host}`, own);
    }
  }

  /** The latest card for an agent. A log that names no agent has one only if it holds a single agent's card. */
  of(agent: string | undefined): Card | undefined {
    if (agent === undefined)
      return this.byOrigin.size === 1 ? this.byOrigin.values().next().value : undefined;
    return this.byAgent.get(agent) ?? this.byAgent.get(`host ${agent}`);
  }
}
