import { asArray, asObject, asText, canonicalJson, type JsonObject } from '../../../../model/json';
import { LIMITS } from '../../../../model/limits';

function blockText(value: unknown): string {
  if (typeof value === 'string') return value;
  const block = asObject(value);
  const resource = asObject(block.resource);
  const text = block.text ?? resource.text;
  if (typeof text === 'string') return text;
  const parts = [block.type, block.mimeType ?? resource.mimeType, block.uri ?? resource.uri];
  return `[${parts.filter(asText).join(' ')}]`;
}

/** The text of one content block or a list of them. Binary blocks are named, not kept. */
export function contentText(content: unknown): string {
  if (content === undefined) return '';
  if (!Array.isArray(content)) return blockText(content);
  let text = '';
  for (const block of content) {
    if (text.length > LIMITS.excerptChars) break;
    text += text === '' ? blockText(block) : `\n${blockText(block)}`;
  }
  return text;
}

/** What a tool or a resource gave the model to read. */
export function resultText(result: JsonObject): string {
  const structured = result.structuredContent ?? result.toolResult;
  return (
    contentText(result.content ?? result.contents) ||
    (structured === undefined ? '' : canonicalJson(structured))
  );
}

/** The question of an elicitation, or the last message of a sampling request. */
export function requestText(params: JsonObject): string {
  return asText(params.message) ?? contentText(asObject(asArray(params.messages).at(-1)).content);
}
