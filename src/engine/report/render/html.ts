import { sha256 } from '@noble/hashes/sha2.js';
import { utf8ToBytes } from '@noble/hashes/utils.js';
import type { Graph } from '../../views/graph';
import { reveal, type Segment } from '../../views/reveal';
import type { Report } from '../model';
import type { Block, Cell, Inline, Line } from './blocks';
import { linesOf, markup } from './markup';
import { outline } from './outline';
import { graphPicture, joins, timelinePicture } from './pictures';
import { STYLE } from './style';

/** Nothing may run or load, and the one style sheet is named by its hash. */
const POLICY = `default-src 'none'; style-src 'sha256-${sha256(utf8ToBytes(STYLE)).toBase64()}'; base-uri 'none'; form-action 'none'`;

function segment({ text, kind, differs, label }: Segment): string {
  const odd = (code: string): string => `<span class="odd">${code}</span>`;
  const shown = kind === 'invisible' ? odd(text) : markup(text) + (label ? odd(label) : '');
  return differs ? `<mark>${shown}</mark>` : shown;
}

function inline(part: Inline): string {
  if (typeof part === 'string') return markup(part);
  if ('value' in part) return `<code>${reveal(part.value, part).map(segment).join('')}</code>`;
  if ('strong' in part) return `<strong>${markup(part.strong)}</strong>`;
  if ('tag' in part) return `<span class="tag ${part.tone}">${markup(part.tag)}</span>`;
  return `<small>${markup(part.aside)}</small>`;
}

const line = (parts: Line): string => parts.map(inline).join('');
const multiline = (text: string): string => linesOf(text).map(markup).join('\n');

function row(tag: 'th' | 'td', cells: readonly Cell[]): string {
  const cell = ({ lines, tone }: Cell): string =>
    `<${tag}${tone ? ` class="${tone}"` : ''}>${lines.map(line).join('<br>')}</${tag}>`;
  return `<tr>${cells.map(cell).join('')}</tr>`;
}

function legend(graph: Graph): string {
  const lines = joins(graph).flatMap(([{ line, about }]) =>
    line === 'none' ? [] : `A ${line} line: ${about}.`,
  );
  return [...new Set(lines), graph.leftOut ?? ''].join(' ').trim();
}

function block(part: Block): string {
  switch (part.kind) {
    case 'heading':
      return `<h${part.level}>${line(part.line)}</h${part.level}>`;
    case 'paragraph':
      return `<p${part.tone ? ` class="callout ${part.tone}"` : ''}>${line(part.line)}</p>`;
    case 'writing': {
      const text = `<p class="writing">${multiline(part.text)}</p>`;
      return part.by ? `<blockquote>${text}<p>${line(part.by)}</p></blockquote>` : text;
    }
    case 'list':
      return `<ul>${part.items.map((item) => `<li>${line(item)}</li>`).join('')}</ul>`;
    case 'table':
      return `<table class="${part.name}"><thead>${row('th', part.head)}</thead><tbody>${part.rows.map((cells) => row('td', cells)).join('\n')}</tbody></table>`;
    case 'code':
      return `<figure>${part.caption ? `<figcaption>${line(part.caption)}</figcaption>` : ''}<pre>${multiline(part.text)}</pre></figure>`;
    case 'graph':
      return `<figure>${graphPicture(part.graph)}<figcaption>${markup(legend(part.graph))}</figcaption></figure>`;
    case 'timeline':
      return `<figure>${timelinePicture(part.timeline, part.labels)}<figcaption>Bars count the records of each component. A diamond is a finding or a chain of this report, and + means several.</figcaption></figure>`;
    case 'entry':
      return `<article>${part.blocks.map(block).join('\n')}</article>`;
  }
}

/** One file that needs no script and no network. It has no links, so it reads the same in a frame and on paper. */
export function* reportHtml(report: Report): Generator<string> {
  yield `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${markup(report.title)}</title>
<style>${STYLE}</style>
</head>
<body>
<main>
`;
  for (const part of outline(report, 'report.html')) yield `${block(part)}\n`;
  yield '</main>\n</body>\n</html>\n';
}
