import { asObject, type JsonObject } from '../../../../model/json';
import { quote } from '../../../../model/text';
import type { Call } from './call';

/** Gateways route and authorise by the headers that mirror a request, so a server must refuse one that differs. */
export function checkMirrors(
  call: Call,
  mirrored: ReadonlyMap<string, string>,
  method: string,
  params: JsonObject,
  definition: JsonObject | undefined,
): void {
  const body: [string, unknown][] = [
    ['Method', method],
    ['Name', params.name ?? params.uri],
  ];
  for (const [name, schema] of Object.entries(asObject(asObject(definition?.inputSchema).properties))) {
    const header = asObject(schema)['x-mcp-header'];
    if (typeof header === 'string') body.push([`Param-${header}`, asObject(params.arguments)[name]]);
  }
  for (const [name, value] of body) {
    const header = mirrored.get(name.toLowerCase());
    if (header === undefined || value === undefined) continue;
    if (typeof value === 'number' ? Number(header) === value : header === String(value)) continue;
    call.lead(
      'mcp-header-mismatch',
      `The header ${quote(`Mcp-${name}`)} says ${quote(header)}, but the body says ${quote(String(value))}.`,
    );
  }
}
