import { isObject, type JsonObject } from '../../../model/json';

/** These hold a recorded value, whose members are not attributes. */
const LEAF = /(?:^|\.)(?:value|arguments|args|result|messages|metadata|parameters|json_schema|content)$/;
const DEEPEST = 10;

/** Adds a value under its dotted name, and so too what is nested in it. */
export function addNested(map: JsonObject, key: string, value: unknown, depth = 0): void {
  map[key] ??= value;
  const isList = Array.isArray(value) && key.startsWith('llm.');
  if ((!isList && !isObject(value)) || depth > DEEPEST || LEAF.test(key)) return;
  for (const [name, inner] of Object.entries(value as object))
    addNested(map, `${key}.${name}`, inner, depth + 1);
}

/** Phoenix and some stores split dotted names into objects. Gives the attributes under their dotted names. */
export function dotted(attributes: JsonObject): JsonObject {
  const { openinference, gen_ai, llm, tool, ai, mcp, traceloop, input } = attributes;
  const nest = openinference ?? gen_ai ?? llm ?? tool ?? ai ?? mcp ?? traceloop ?? input;
  if (!isObject(nest) && !Array.isArray(attributes['llm.input_messages'])) return attributes;
  const map: JsonObject = Object.create(null);
  for (const key in attributes) addNested(map, key, attributes[key]);
  return map;
}
