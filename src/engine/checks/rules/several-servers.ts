import { asObject, tryParseJson } from '../../model/json';
import type { EventTable } from '../../model/table';
import { WORD } from '../../model/words';
import { type Folding, REPEAT } from '../../reconstruct/folding';
import { traitsOf } from '../../reconstruct/format-traits';
import { logOf } from '../../reconstruct/server-logs';

const CHOOSES_SERVER =
  /(?:--(?:kube-)?context|--kubeconfig|--cluster|--server|--host|\bKUBECONFIG|\bPGHOST|\buse-context|\bkubectx|\bpsql\b[^|;&\n]{0,200}?\s-h)[ =]+["']?([^\s"';&|]+)/g;
const CLIENT = /\b(?:kubectl|oc|helm|psql)\s/g;
const LOOP = /\b(?:for|while|xargs|parallel)\s/;
const SERVERS = /(?:context|cluster|host|server|region)s?$/i;

/** Whether a call's own words send it to more than one cluster or database server. */
function namesSeveralServers(table: EventTable, tool: number): boolean {
  if (table.column('target_kind')[tool] !== WORD.command) {
    const args = Object.entries(asObject(tryParseJson(table.text('arguments', tool) ?? '')));
    return args.some(([name, value]) => SERVERS.test(name) && Array.isArray(value) && value.length > 1);
  }
  const command = table.text('target', tool) ?? '';
  const servers = Array.from(command.matchAll(CHOOSES_SERVER), ([, server]) => server);
  if (servers.length === 0) return false;
  const usesDefault = (command.match(CLIENT)?.length ?? 0) > servers.length;
  return new Set(servers).size > 1 || usesDefault || (LOOP.test(command) && /[${%]/.test(servers[0]));
}

/**
 * Two clusters, two shards, or a proxy and the server behind it each log the same write once. Says why equal writes,
 * from logs that do not name their server, may be of several.
 */
export function severalServers(
  table: EventTable,
  folding: Folding,
  rows: readonly number[],
  tools: readonly number[],
): string | undefined {
  if (!traitsOf(table.text('source_format', rows[0])).isOfOneServer) return undefined;
  if (asObject(table.event(rows[0]).details).cluster) return undefined;
  const logs = rows.flatMap((row) => [
    ...new Set([row, ...folding.behind(row, REPEAT)].map((copy) => logOf(table, copy))),
  ]);
  if (new Set(logs).size === logs.length)
    return 'Each is from a file of its own, and the files do not say that they are of the same server.';
  return tools.some((tool) => namesSeveralServers(table, tool))
    ? 'The call addresses several servers, and the log does not say which one each record is from.'
    : undefined;
}
