import { isObject, tryParseJson } from '../../model/json';
import type { EventTable } from '../../model/table';
import { WORD } from '../../model/words';
import { wordsOf } from '../../reconstruct/ties/verbs';

const WEB_CLIENT = /^\s*(?:\w+=\S*\s+){0,8}(?:curl|wget|https?|xh)\s/;
const QUOTED = /'[^']*'|"[^"\\]*(?:\\.[^"\\]*)*"|\\./gs;
/** A further command or request, or one of curl's ranges. */
const GOES_ON = /[;&\n{[]|\s(?:--next|-:|--config|-K)\b|\|\s*(?!\s|jq\b|head\b|tail\b|grep\b)/;
const MANY = /^(?:all|many|multi\w*|batch|bulk|sync|import|upload|migrate)$/;

function isOneRequest(command: string, path: string): boolean {
  if (!WEB_CLIENT.test(command)) return false;
  const code = command.trim().replace(QUOTED, '').replaceAll('2>&1', '');
  return !GOES_ON.test(code) && command.split(path).length === 2;
}

const hasList = (value: unknown): boolean =>
  Array.isArray(value)
    ? value.length > 1 || value.some(hasList)
    : isObject(value) && Object.values(value).some(hasList);

/** `pay_invoice` is named for `/accounts/a/payments`, and `close_ticket` is not for `/tickets/7/events`. */
function isNamedFor(name: readonly string[], path: string, args: string): boolean {
  const last = path
    .split('/')
    .findLast((part) => part !== '' && !/\d/.test(part) && !args.includes(`:"${part}"`));
  return wordsOf(last ?? '').some((noun) => name.some((word) => word.length > 2 && noun.startsWith(word)));
}

/**
 * Whether a call asks for a single request to a URL. Only then is a second request a repeat, whatever the bodies were:
 * a script, a list of items or a search with several pages properly sends many.
 */
export function asksForOneWrite(table: EventTable, tool: number, url: string): boolean {
  // A receipt is of one action, by the contract.
  if (!table.column('source_format')[tool]) return true;
  const path = url.replace(/^(?:\w+:\/\/)?[^/]*/, '');
  const target = table.text('target', tool) ?? '';
  const kind = table.column('target_kind')[tool];
  if (kind === WORD.command) return isOneRequest(target, path);
  const args = table.text('arguments', tool) ?? '';
  const value = tryParseJson(args);
  if (table.column('access')[tool] !== WORD.write || !isObject(value) || hasList(value)) return false;
  if (kind === WORD.url && target.split('?')[0].endsWith(path)) return true;
  const name = wordsOf(table.text('operation', tool) ?? '');
  const isPlural = /[^su]s$/.test(name.at(-1) ?? '');
  return !isPlural && !name.some((word) => MANY.test(word)) && isNamedFor(name, path, args);
}
