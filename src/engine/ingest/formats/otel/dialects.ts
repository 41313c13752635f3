import { asText, type JsonObject, tryParseJson } from '../../../model/json';
import { type Answer, langChainAnswers } from './answers';
import { MODEL_INPUT, readExchange } from './exchange';
import type { Facts } from './facts';
import { mentionOf } from './mention';
import { modelInput } from './messages';
import { ruling } from './ruling';
import type { Span } from './span';
import { ANY_INPUT, firstOf, textOf } from './values';

const SESSION = [
  'gen_ai.conversation.id',
  'session.id',
  'traceloop.association.properties.session_id',
  'langfuse.session.id',
];
const PERSON = [
  'user.email',
  'enduser.id',
  'user.id',
  'user.name',
  'kagent.user_id',
  'traceloop.association.properties.user_id',
  'langfuse.user.id',
];
const KIND_KEYS = [
  'mcp.method.name',
  'gen_ai.operation.name',
  'openinference.span.kind',
  'traceloop.span.kind',
  'langsmith.span.kind',
  'langfuse.observation.type',
  'llm.request.type',
  'ai.operationId',
];

const named = (kind: Facts['kind'], ...words: string[]): [string, Facts['kind']][] =>
  words.map((word) => [word, kind]);
const KINDS = new Map([
  ...named('tool', 'execute_tool', 'tools/call', 'tool', 'ai.toolcall'),
  ...named(
    'model',
    'chat',
    'text_completion',
    'completion',
    'generate_content',
    'call_llm',
    'llm',
    'generation',
    'chat_model',
  ),
  ...named('agent', 'invoke_agent', 'invoke_workflow', 'agent', 'workflow'),
]);
const CLAUDE_CODE_KINDS = new Map<string, Facts['kind']>([
  ['claude_code.interaction', 'agent'],
  ['claude_code.tool', 'tool'],
  ['claude_code.tool.blocked_on_user', 'gate'],
  ['claude_code.tool.execution', 'execution'],
]);

function kindOf({ name, attributes }: Span): Facts['kind'] | undefined {
  const own = CLAUDE_CODE_KINDS.get(name);
  if (own) return own;
  for (const key of KIND_KEYS) {
    const word = attributes[key];
    const kind = typeof word === 'string' ? KINDS.get(word.toLowerCase()) : undefined;
    if (kind) return kind;
  }
  const mlflow = attributes['mlflow.spanType'];
  if (typeof mlflow === 'string') return KINDS.get(mlflow.toLowerCase());
  if (/^(?:execute_tool|tools\/call) /.test(name)) return 'tool';
  if (attributes['gen_ai.tool.name'] && attributes['gen_ai.tool.call.id']) return 'tool';
  const isModel = attributes['gen_ai.prompt.0.role'] ?? firstOf(attributes, MODEL_INPUT);
  return isModel ? 'model' : undefined;
}

/** The answers with which the run of this span was resumed. */
function answersOf(attributes: JsonObject): Answer[] | undefined {
  const prompt = attributes['ai.prompt'] ?? (attributes['ai.operationId'] && attributes['input.value']);
  if (typeof prompt === 'string' && !prompt.includes('tool-approval-response')) return undefined;
  if (prompt) return modelInput(prompt).answers;
  const input = firstOf(attributes, ANY_INPUT);
  return input === undefined ? undefined : langChainAnswers(input);
}

/** MLflow keeps the value of every attribute as JSON, so that a text has quotes around it. */
function unquoteMlflow(attributes: JsonObject): void {
  const isQuoted = (value: unknown): value is string => typeof value === 'string' && value.startsWith('"');
  if (!isQuoted(attributes['mlflow.spanType'] ?? attributes['mlflow.traceRequestId'])) return;
  for (const [key, value] of Object.entries(attributes))
    if (isQuoted(value)) attributes[key] = tryParseJson(value) ?? value;
}

/** Interprets the GenAI, MCP, OpenInference, OpenLLMetry and Claude Code attributes. One trace may mix them. */
export function factsOf(span: Span): Facts | undefined {
  const { attributes, at, start, end, resource } = span;
  unquoteMlflow(attributes);
  const stated = kindOf(span);
  const answers = !stated || stated === 'agent' ? answersOf(attributes) : undefined;
  const kind = stated ?? (answers && 'resume');
  if (!kind) return undefined;
  const facts: Facts = {
    kind,
    at,
    start,
    end,
    resource,
    agent: asText(attributes['gen_ai.agent.name'] ?? attributes['agent.name']),
    session: textOf(attributes, SESSION),
    principal: textOf(attributes, PERSON),
  };
  if (kind === 'tool') facts.mention = mentionOf(span);
  else if (kind === 'execution') facts.succeeded = String(attributes.success) === 'true';
  else if (kind === 'gate')
    facts.ruling = ruling(asText(attributes.decision) ?? '', asText(attributes.source));
  else if (kind !== 'resume') readExchange(facts, attributes, span.events);
  if (answers) facts.answers = answers;
  return facts;
}
