import { visible } from '../../model/text';

/** Text for HTML or XML, in an element or an attribute. Neither can hold control characters, so they are spelled out. */
export function markup(text: string): string {
  if (/^[ !#-%(-;=?-~]*$/.test(text)) return text;
  return visible(text.toWellFormed())
    .replace(/[\uFFFE\uFFFF]/g, '\uFFFD')
    .replace(/[<>&"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** The lines of a text, with tabs as spaces. */
export const linesOf = (text: string): string[] => text.replaceAll('\t', '  ').split(/\r?\n/);
