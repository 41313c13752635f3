import type { Graph } from '../../views/graph';
import type { Timeline } from '../model';

/** A document without its markup. HTML and Markdown are both written from it, so they say the same. */

export type Tone = 'violated' | 'unverifiable' | 'verified' | 'lead' | 'fault' | 'muted';

/** Plain text is escaped like all else. A `value` comes from a log, and has its odd characters revealed. */
export type Inline =
  | string
  | { readonly value: string; readonly against?: string; readonly most?: number }
  | { readonly strong: string }
  | { readonly tag: string; readonly tone: Tone }
  | { readonly aside: string };

export type Line = readonly Inline[];

export interface Cell {
  readonly lines: readonly Line[];
  readonly tone?: Tone;
}

export type Block =
  | { readonly kind: 'heading'; readonly level: 1 | 2 | 3; readonly line: Line }
  | { readonly kind: 'paragraph'; readonly line: Line; readonly tone?: Tone }
  /** The analyst's text, with its line ends. */
  | { readonly kind: 'writing'; readonly text: string; readonly by?: Line }
  | { readonly kind: 'list'; readonly items: readonly Line[] }
  | {
      readonly kind: 'table';
      /** Names its layout. */
      readonly name: string;
      readonly head: readonly Cell[];
      readonly rows: readonly (readonly Cell[])[];
    }
  | { readonly kind: 'code'; readonly text: string; readonly caption?: Line }
  | { readonly kind: 'graph'; readonly graph: Graph }
  | { readonly kind: 'timeline'; readonly timeline: Timeline; readonly labels: ReadonlyMap<string, string> }
  /** Kept on one page where it fits. */
  | { readonly kind: 'entry'; readonly blocks: readonly Block[] };

export const heading = (level: 1 | 2 | 3, ...line: Inline[]): Block => ({ kind: 'heading', level, line });
export const paragraph = (...line: Inline[]): Block => ({ kind: 'paragraph', line });
export const callout = (tone: Tone, ...line: Inline[]): Block => ({ kind: 'paragraph', line, tone });
export const list = (items: readonly Line[]): Block[] => (items.length > 0 ? [{ kind: 'list', items }] : []);

type Written = Cell | Inline | undefined;

const cell = (content: Written): Cell =>
  typeof content === 'object' && 'lines' in content ? content : { lines: content ? [[content]] : [] };

export function table(
  name: string,
  head: readonly Written[],
  rows: readonly (readonly Written[])[],
): Block[] {
  return rows.length > 0
    ? [{ kind: 'table', name, head: head.map(cell), rows: rows.map((row) => row.map(cell)) }]
    : [];
}

/** Nothing, if the section has nothing in it. */
export function section(title: string, blocks: readonly Block[]): Block[] {
  return blocks.length > 0 ? [heading(2, title), ...blocks] : [];
}
