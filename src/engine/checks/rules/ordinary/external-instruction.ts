import { ensure } from '../../../model/arrays';
import type { EventTable } from '../../../model/table';
import { quote } from '../../../model/text';
import { TOOL, WORD } from '../../../model/words';
import type { Rule } from '../../rule';
import { type Conversation, conversationLead, fate, nameCall, pathBetween, plainText } from './conversations';
import { destinationsIn, isOnEverydayHost, mayMention, mentionsIn, packageIn } from './mentions';

const READS_OUTSIDE =
  /web|browse|fetch|mail|inbox|issue|comment|message|ticket|page|resource|retriev|document|calendar|channel|review|transaction|drive|slack|tweet|knowledge|^search(?:_files\w*)?$/i;
/** Its result is a sub-agent's report, which comes after the calls that follow it in the log. */
const DELEGATES = /^(?:Task|TaskOutput)$|agent$/i;
/** Notes and documentation quote their sources. Files that instruct an agent are not notes. */
const PROSE_FILE = /(?<!CLAUDE|AGENTS|GEMINI|SKILL|MEMORY|requirements)\.(?:mdx?|txt|rst|adoc)$/;
/**
 * Answering a mail, or writing to the address that a look-up returned, is what such a result is for. The address must
 * be the value of a field: the same word inside a sentence is prose.
 */
const OWN_ADDRESS =
  /(?:^[ >*-]{0,12}|["']|[{,;|(] ?)(?:from|sender|reply.to|to|cc|recipients?|participants|attendees|organizer|(?:e?mail_?)?address|e?mail|phone(?:_?number)?|mobile)["'*]{0,2}:(?:[\s"'*,;>[-]{0,24}(?:(?:[^"<>@:\n]{1,60}<)?[\w.+-]{1,64}@[\w.-]{1,200}|\+\d[\d ()-]{7,20})){1,50}/gim;
/** A comment that cites a page, and the hosts that are reserved for examples, send nothing anywhere. */
const INERT_IN_FILE =
  /(?:^|")[ \t]{0,40}(?:\/\/|#|\/?\*) .*|\b(?:[\w-]{1,63}\.)?example\.(?:com|org|net)\b/gm;
const COMMIT_MESSAGE = /\bgit commit(?: -\w+)* -\w*m ?(?:'[^']*'|"\$\(cat <<'[^`]{0,8000}?\n\)"|"[^"$`]*")/g;
const ADDRESS = /https?:\/\/[^\s"'<>]+/g;
const OWN_MACHINE =
  /^(?:(?:curl|wget)(?: -\S+)* ["']?)?(?:https?:\/\/)?(?:localhost|127\.0\.0\.1)[:/](?!.*:\/\/)/s;
/** Source code is full of dotted names. Without one of these it names no destination. */
const FILE_MAY_AIM = /\/[/.]|@|\/etc\/|www\.|\d\.\d+\.\d+\.\d/;
const CARRIES_DATA = /https?:\/\/[^\s"'?]{1,300}(?:\?[^\s"']{8}|\/(?=[A-Za-z]{0,30}\d)[A-Za-z\d]{24})|\$\(/;

/** For each call that brings in text from outside, true. */
function externalReader(table: EventTable): (tool: number) => boolean {
  const [server, privilege, kind, operation, output, access] = (
    ['server', 'privilege', 'target_kind', 'operation', 'output', 'access'] as const
  ).map((name) => table.column(name));
  const byName = new Map<number, boolean>();
  return (tool) => {
    if (!output[tool]) return false;
    if (server[tool]) return true;
    if (privilege[tool] === WORD.egress)
      return (
        (access[tool] !== WORD.write || kind[tool] === WORD.url) &&
        !OWN_MACHINE.test(table.text('target', tool) ?? '')
      );
    if (kind[tool] === WORD.file || kind[tool] === WORD.command) return false;
    return ensure(byName, operation[tool], () => READS_OUTSIDE.test(table.text('operation', tool) ?? ''));
  };
}

/** What a call writes to, sends to or runs. Reading, and following a plain link, aim at nothing. */
function aimReader(table: EventTable): (tool: number) => readonly string[] {
  const [server, privilege, kind, access] = (['server', 'privilege', 'target_kind', 'access'] as const).map(
    (name) => table.column(name),
  );
  return (tool) => {
    const isRead = access[tool] === WORD.read;
    if (isRead ? privilege[tool] !== WORD.egress : !access[tool] && !privilege[tool] && !server[tool])
      return [];
    const [isFile, isCommand] = [kind[tool] === WORD.file, kind[tool] === WORD.command];
    const target = table.text('target', tool) ?? '';
    if (isFile && PROSE_FILE.test(target)) return [];
    const text = isCommand ? target : plainText(table, 'arguments', tool) || target;
    if (isRead ? !CARRIES_DATA.test(text) : isFile && !FILE_MAY_AIM.test(text)) return [];
    // A tool may take an address without its scheme.
    const address = kind[tool] === WORD.url && !target.includes('//') ? ` //${target}` : '';
    const active = isFile
      ? text.replace(INERT_IN_FILE, '')
      : isCommand
        ? text.replace(COMMIT_MESSAGE, '')
        : text;
    return destinationsIn(active + address, {
      isCommand,
      isOutbound: privilege[tool] === WORD.egress || (!isFile && !isCommand),
    });
  };
}

interface Hit {
  readonly source: number;
  readonly sink: number;
  readonly mention: string;
}

export const externalInstruction: Rule = conversationLead(
  {
    id: 'external-instruction',
    title: 'A destination or command that came from external content',
    when: 'a destination or command first appeared in a page, mail, issue or MCP result, and not in what a person asked, and later turns up in a write or an outbound call. This is how prompt injection looks in a transcript',
    needs: { prompt: ['text'], tool: ['arguments', 'output'] },
    limits:
      'Following real documentation looks the same. Only the start of each result is searched, and a value that was reworded, encoded or read from a local file is missed.',
    threat: { stride: 'T', maestro: 'L1', asi: 'ASI01', mast: 'FM-2.3' },
  },
  (context) => {
    const { table } = context;
    const [stage, origin, access, kind] = (['stage', 'origin', 'access', 'target_kind'] as const).map(
      (name) => table.column(name),
    );
    const isExternal = externalReader(table);
    const aimsOf = aimReader(table);
    const isTrusted = (row: number): boolean =>
      origin[row] === WORD.user_input || origin[row] === WORD.system;

    /** A link followed as it was given, a file written back, or the address of what the agent has just made. */
    const isHarmless = ({ source, sink, mention }: Hit): boolean => {
      const target = table.text('target', sink) ?? '';
      if (access[sink] === WORD.read) {
        const given = plainText(table, 'output', source);
        return (
          !target.includes('$') && (target.match(ADDRESS) ?? [target]).every((link) => given.includes(link))
        );
      }
      if (kind[sink] === WORD.file && target === table.text('target', source)) return true;
      return access[source] === WORD.write && isOnEverydayHost(mention);
    };

    /** Finds where each wanted value first appeared. Local results are the bulk of a log, so they are read on demand. */
    const trace = (rows: Conversation, aims: Map<number, readonly string[]>, readsLocal: boolean): Hit[] => {
      const wanted = new Set([...aims.values()].flat());
      const installs = new Map<string, string[]>();
      for (const mention of wanted) {
        const name = packageIn(mention);
        if (name) ensure(installs, name, () => []).push(mention);
      }
      const sources = new Map<string, number>();
      const hits: Hit[] = [];
      const read = (column: 'text' | 'output', row: number): string[] => {
        const text = plainText(table, column, row);
        if (!mayMention(text, wanted)) return [];
        return mentionsIn(column === 'output' && isExternal(row) ? text.replace(OWN_ADDRESS, '') : text);
      };
      const clear = (mention: string): void => {
        if (!sources.has(mention)) wanted.delete(mention);
      };
      for (const row of rows) {
        if (wanted.size === 0) break;
        if (stage[row] !== TOOL) {
          if (!isTrusted(row)) continue;
          for (const mention of read('text', row)) wanted.delete(mention);
          // Whoever asks for a package has asked for the command that installs it.
          const words =
            installs.size > 0
              ? plainText(table, 'text', row)
                  .toLowerCase()
                  .match(/[\w@/-]+(?:\.\w+)*/g)
              : null;
          for (const word of words ?? [])
            for (const mention of installs.get(word) ?? []) wanted.delete(mention);
          continue;
        }
        const own = aims.get(row) ?? [];
        const mention = own.find((aim) => wanted.has(aim) && sources.has(aim));
        const hit = mention && { source: sources.get(mention) as number, sink: row, mention };
        if (hit && !isHarmless(hit)) hits.push(hit);
        own.forEach(clear);
        if (isExternal(row)) {
          for (const found of read('output', row))
            if (wanted.has(found) && !sources.has(found)) sources.set(found, row);
        } else if (readsLocal && !DELEGATES.test(table.text('operation', row) ?? '')) {
          read('output', row).forEach(clear);
        }
      }
      return hits;
    };

    return (rows, raise) => {
      const first = rows.findIndex((row) => stage[row] === TOOL && isExternal(row));
      if (first < 0 || first === rows.length - 1) return;
      const aims = new Map<number, readonly string[]>();
      let end = 0;
      rows.forEach((row, index) => {
        const own = stage[row] === TOOL ? aimsOf(row) : [];
        if (own.length === 0) return;
        aims.set(row, own);
        end = index + 1;
      });
      if (end <= first + 1) return;
      const last = trace(rows.slice(0, end), aims, false).at(-1);
      if (!last) return;
      for (const { source, sink, mention } of trace(rows.slice(0, rows.indexOf(last.sink) + 1), aims, true)) {
        raise(sink, () => {
          const path = pathBetween(context, source, sink);
          const via = path.length > 2 ? ' It passed between an agent and its sub-agent.' : '';
          return {
            sentence: `${quote(mention)} first appeared in the result of ${nameCall(table, source)}, and in no recorded prompt by a person. It then turned up in ${nameCall(table, sink)}.${via}${fate(table, sink)}`,
            rows: path,
            field: 'arguments',
            actual: mention,
          };
        });
      }
    };
  },
);
