import { ensure } from '../../../../model/arrays';
import { asArray, asObject, asText, isObject, spelled } from '../../../../model/json';
import { agentName, operationOf, type Part, restOperation } from '../a2a/dialects';
import type { A2aTraffic, Asked } from '../a2a/traffic';
import type { ChaosEvent } from './trace';

const SENDER = 'agent under test';

/** Hands a trace's agent events to the reader of A2A. They come from an A2A transport or from a decorated function. */
export class AgentEvents {
  private readonly open = new Map<string, (Asked & { readonly isWire: boolean })[]>();

  constructor(private readonly traffic: A2aTraffic) {}

  take(event: ChaosEvent): void {
    const { kind, name, data, at } = event;
    if (kind === 'agent.discover' && isObject(data.card))
      this.traffic.cards.take(data.card, agentName(name), at);
    else if (kind === 'agent.call') this.call(event);
    else if (kind === 'agent.call.result') this.result(event);
  }

  private call({ name, data, at }: ChaosEvent): void {
    const hop = { at, sender: SENDER, agent: agentName(name) };
    const waiting = ensure(this.open, name, () => []);
    const method = asText(data.method);
    if (method !== undefined) {
      const [verb, path = ''] = method.split(' ');
      const params = asObject(data.params);
      const operation = operationOf(method, params) ?? restOperation(verb, path) ?? 'other';
      waiting.push({ ...this.traffic.request(operation, params, hop), isWire: true });
      return;
    }
    const values = [
      ...asArray(data.args),
      ...Object.entries(asObject(data.kwargs)).map((entry) => Object.fromEntries([entry])),
    ];
    const parts = values
      .filter((value) => value !== name)
      .map((value): Part => (typeof value === 'string' ? { text: value } : { data: value }));
    waiting.push({ operation: 'send', hop, handoff: this.traffic.send(parts, hop), isWire: false });
  }

  private result({ name, data, at }: ChaosEvent): void {
    const waiting = this.open.get(name);
    // A stream's items all belong to the latest call.
    const asked = data.streamed ? waiting?.at(-1) : waiting?.pop();
    if (asked?.isWire) this.traffic.result(asked, data.result, { at });
    else asked?.handoff?.end('completed', spelled(data.result), { at });
  }
}
