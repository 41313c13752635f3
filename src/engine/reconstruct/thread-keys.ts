import { asArray, asObject, asText, tryParseJson } from '../model/json';
import type { EventTable } from '../model/table';
import { WORD } from '../model/words';
import { requestKey } from './witness-likeness';

const STEERS_AGENT = /^(spawn|send_?input|wait|close|resume)(?:_?agent)?$/i;
const SEARCHES = /^web_?search$/i;
/** `codex exec` has only a caption: `first query ...` for several, and `'pattern' in URL` for a search of a page. */
const CAPTION = /^'.*' in (?=https?:)| \.\.\.$/g;
const QUOTING = /['"\\]/g;

const isOwnTool = (table: EventTable, row: number): boolean =>
  !table.column('server')[row] && table.column('witness')[row] !== WORD.server;

/** What a call does to a sub-agent, if anything. `codex exec` leaves out the arguments of such a call. */
export function agentVerb(table: EventTable, row: number): string | undefined {
  const verb = STEERS_AGENT.exec(table.text('operation', row) ?? '')?.[1];
  // Code mode has a `wait` of its own, for a script.
  if (!verb || !isOwnTool(table, row) || table.text('arguments', row)?.includes('"cell_id"'))
    return undefined;
  return verb.replace('_', '').toLowerCase();
}

/** Equal for two records of one call in a Codex thread, which its logs spell in different ways. */
export function threadKey(table: EventTable, row: number): string {
  const verb = agentVerb(table, row);
  if (verb) return `agent ${verb}`;
  const key = requestKey(table, row);
  if (!isOwnTool(table, row) || key.startsWith('patch ')) return key;
  // Each log quotes the words of a command anew, and only the proposal has the options of the run.
  if (table.column('target_kind')[row] === WORD.command)
    return `command ${table.text('target', row)?.replace(QUOTING, '')}`;
  if (!SEARCHES.test(table.text('operation', row) ?? '')) return key;
  const { query, queries, url } = asObject(tryParseJson(table.text('arguments', row) ?? ''));
  return `search ${(asText(query) ?? asText(asArray(queries)[0]) ?? asText(url))?.replace(CAPTION, '')}`;
}
