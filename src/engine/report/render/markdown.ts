import { visible } from '../../model/text';
import type { Graph, GraphNode } from '../../views/graph';
import { reveal } from '../../views/reveal';
import type { Report, Timeline } from '../model';
import type { Block, Cell, Inline, Line } from './blocks';
import { readableTime } from './entries';
import { linesOf } from './markup';
import { outline } from './outline';
import { joins } from './pictures';

/** Viewers make links of addresses however they are escaped, except in code. */
const LINKABLE = /\/\/|www\.|@/i;
/** What could end a code span or a table cell, or look like a tag to a lax viewer. */
const UNSAFE_IN_CODE = /[`|<>]|\\$/;

/** Entities stand for the marks that some viewers act on in spite of a backslash. */
const escaped = (text: string): string =>
  text.replace(/[*[\]~$]|(?<![a-z\d])_|_(?![a-z\d])|[\\`<>&|]/gi, (mark) =>
    '\\`<>&|'.includes(mark) ? `&#${mark.charCodeAt(0)};` : `\\${mark}`,
  );

function plain(text: string): string {
  const words = visible(text.toWellFormed()).split(/([\s`|<>\\“”()]+)/);
  return words.map((word) => (LINKABLE.test(word) ? `\`${word}\`` : escaped(word))).join('');
}

function value(text: string, options: Parameters<typeof reveal>[1]): string {
  const shown = reveal(text, options)
    .map(({ text, kind, label }) => (kind === 'invisible' ? `⟨${text}⟩` : label ? `${text}⟨${label}⟩` : text))
    .join('');
  return !shown.trim() || UNSAFE_IN_CODE.test(shown) ? plain(shown) : `\`${shown.toWellFormed()}\``;
}

function inline(part: Inline): string {
  if (typeof part === 'string') return plain(part);
  if ('value' in part) return value(part.value, part);
  if ('aside' in part) return plain(part.aside);
  const text = 'strong' in part ? part.strong : part.tag;
  return `**${plain(text.trimEnd())}**${text.endsWith(' ') ? ' ' : ''}`;
}

/** Two code spans that touched would become one run of backticks, and no longer pair up. */
const joined = (parts: Line): string => parts.map(inline).join('').replaceAll('``', '` `');
/** What would start a heading, a list or a rule at the start of a line. */
const line = (parts: Line): string =>
  joined(parts)
    .trimStart()
    .replace(/^[#+=-]|(?<=^\d+)[.)]/, '\\$&');

const row = (cells: readonly Cell[]): string =>
  `| ${cells.map(({ lines }) => lines.map(joined).join(' · ')).join(' | ')} |`;

function graphLines(graph: Graph): string {
  const name = ({ stage, label, detail, kind }: GraphNode): Line =>
    kind === 'ghost' ? [`(${label})`] : [`${stage} `, { value: label }, detail && ` (${detail})`];
  const edges = joins(graph).map(
    ([{ about, label }, from, to]): Line => [
      ...[...name(from), ' → ', ...name(to), `: ${about}`],
      ...(label ? [', ', { strong: label }] : []),
    ],
  );
  return [...(edges.length > 0 ? edges : graph.nodes.map(name)), ...(graph.leftOut ? [[graph.leftOut]] : [])]
    .map((item) => `- ${line(item)}`)
    .join('\n');
}

function laneLines({ lanes, start = '', end = '' }: Timeline): string {
  const items = lanes.map(
    ({ component, events }) => `${value(component, {})} ${events.reduce((sum, count) => sum + count)}`,
  );
  return `Records by component, from ${readableTime(start)} to ${readableTime(end)}: ${items.join(', ')}.`;
}

function block(part: Block): string {
  switch (part.kind) {
    case 'heading':
      return `${'#'.repeat(part.level)} ${joined(part.line)}`;
    case 'paragraph':
      return `${part.tone ? '> ' : ''}${line(part.line)}`;
    case 'writing': {
      const lines = linesOf(part.text).map((text) => line([text]));
      return (part.by ? [...lines, '', line(part.by)].map((text) => `> ${text}`) : lines).join('  \n');
    }
    case 'list':
      return part.items.map((item) => `- ${line(item)}`).join('\n');
    case 'table':
      return [row(part.head), `|${' --- |'.repeat(part.head.length)}`, ...part.rows.map(row)].join('\n');
    case 'code': {
      const longest = (part.text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
      const fence = '`'.repeat(longest + 1);
      const body = linesOf(part.text.toWellFormed()).map(visible).join('\n');
      return `${part.caption ? `${line(part.caption)}\n\n` : ''}${fence}text\n${body}\n${fence}`;
    }
    case 'graph':
      return `Graph:\n\n${graphLines(part.graph)}`;
    case 'timeline':
      return laneLines(part.timeline);
    case 'entry':
      return part.blocks.map(block).join('\n\n');
  }
}

/** GitHub-flavoured Markdown with no HTML, link or image in it. A graph is written as its edges. */
export function* reportMarkdown(report: Report): Generator<string> {
  for (const [index, part] of outline(report, 'report.md').entries())
    yield `${index ? '\n' : ''}${block(part)}\n`;
}
