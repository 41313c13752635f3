import { asArray, asObject, asText, isObject, type JsonObject } from '../../../model/json';
import type { Location } from '../../../model/source';
import type { Instant } from '../../../model/time';
import type { CallFields } from '../../calls/describe';
import { type Answer, langChainAnswers } from './answers';
import { type ModelInput, modelInput, REJECTED_CALL, toolRequests, unflattened } from './messages';
import { type Ruling, ruling } from './ruling';
import type { Span, SpanEvent } from './span';
import {
  decoded,
  excerpt,
  firstOf,
  isMasked,
  partialCall,
  recordedCall,
  textOf,
  withholding,
} from './values';

export interface Seen {
  readonly at: Location;
  readonly start?: Instant;
  readonly end?: Instant;
  readonly resource: () => JsonObject;
}

/** One span's account of a tool call. */
export interface Mention extends Seen {
  readonly role: 'client' | 'server';
  readonly isMcp: boolean;
  /** The arguments are those of the function behind the tool, which may have had defaults filled in. */
  readonly isLoose: boolean;
  readonly fields: CallFields;
  readonly callId?: string;
  readonly status?: 'completed' | 'failed' | 'denied';
  readonly output?: string;
}

export interface Proposal {
  readonly callId?: string;
  readonly fields: CallFields;
}

/** What one span says of an agent. It is all that is kept of the span. */
export interface Facts extends Seen {
  kind: 'tool' | 'model' | 'agent' | 'gate' | 'execution' | 'resume';
  mention?: Mention;
  asked?: string;
  isEcho?: boolean;
  proposals?: Proposal[];
  results?: ModelInput['results'];
  awaited?: ModelInput['awaited'];
  answers?: Answer[];
  ruling?: Ruling;
  succeeded?: boolean;
  agent?: string;
  session?: string;
  principal?: string;
}

const TOOL_NAME = ['gen_ai.tool.name', 'mcp.tool.name', 'tool.name', 'ai.toolCall.name', 'tool_name'];
const CALL_ID = ['gen_ai.tool.call.id', 'tool_use_id', 'tool.id', 'tool_call.id', 'ai.toolCall.id'];
const ARGUMENTS = [
  'gen_ai.tool.call.arguments',
  'gcp.vertex.agent.tool_call_args',
  'gen_ai.tool.args',
  'ai.toolCall.args',
  'ai.toolCall.input',
  'tool_arguments',
];
const ANY_INPUT = [
  'input.value',
  'traceloop.entity.input',
  'langfuse.observation.input',
  'gen_ai.prompt',
  'mlflow.spanInputs',
];
const ANY_OUTPUT = [
  'output.value',
  'traceloop.entity.output',
  'langfuse.observation.output',
  'gen_ai.completion',
  'mlflow.spanOutputs',
];
const RESULT = [
  'gen_ai.tool.call.result',
  'gcp.vertex.agent.tool_response',
  'gen_ai.output',
  'ai.toolCall.result',
  'ai.toolCall.output',
  'tool_response',
  ...ANY_OUTPUT,
];
const MODEL_INPUT = [
  'gen_ai.input.messages',
  'gcp.vertex.agent.llm_request',
  'ai.prompt.messages',
  'user_prompt',
];
const MODEL_OUTPUT = ['gen_ai.output.messages', 'gcp.vertex.agent.llm_response', 'ai.response.toolCalls'];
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
  if (typeof mlflow === 'string') return KINDS.get(mlflow.replaceAll('"', '').toLowerCase());
  if (/^(?:execute_tool|tools\/call) /.test(name)) return 'tool';
  if (attributes['gen_ai.tool.name'] && attributes['gen_ai.tool.call.id']) return 'tool';
  const isModel = attributes['gen_ai.prompt.0.role'] ?? firstOf(attributes, MODEL_INPUT);
  return isModel ? 'model' : undefined;
}

/** Tracing decorators record a function's whole signature. Gives the tool's own arguments, where they can be told. */
function unwrapped(recorded: unknown, attributes: JsonObject): unknown {
  const isLangSmith = attributes['langsmith.span.kind'] !== undefined;
  const isTraceloop = attributes['traceloop.span.kind'] !== undefined;
  const value = decoded(recorded);
  if (!isObject(value)) return value;
  const { args, kwargs, input, inputs, input_str: text } = value;
  if (text !== undefined) return isObject(inputs) ? inputs : text;
  if (Array.isArray(args) && isObject(kwargs)) return args.length === 0 ? kwargs : [...args, kwargs];
  // OpenLLMetry for JavaScript has no `kwargs`, and gives the arguments as one JSON text.
  const [sole, ...more] = Object.keys(value).length === 1 ? asArray(args) : [];
  if (typeof sole === 'string' && more.length === 0 && isTraceloop && isObject(decoded(sole))) return sole;
  return isLangSmith && input !== undefined && Object.keys(value).length === 1 ? input : value;
}

const lastEvent = (events: readonly SpanEvent[], name: string): JsonObject =>
  asObject(events.findLast((event) => event.name === name)?.attributes);

/** The fields of a result that is a serialised LangChain `ToolMessage`, which names its tool and its call. */
function toolMessage(result: unknown): JsonObject {
  const mayBe = typeof result !== 'string' || result.includes('"tool_call_id"');
  const outer = asObject(mayBe ? decoded(result) : undefined);
  const message = isObject(outer.output) ? outer.output : outer;
  if (message.type === 'tool') return asObject(message.data ?? message);
  return asObject(asArray(message.id).at(-1) === 'ToolMessage' ? message.kwargs : undefined);
}

/** Names that stand for any tool: Claude Code's for a hidden one, and LangChain's classes. */
const ANY_TOOL = /^(?:mcp_tool|Dynamic(?:Structured)?Tool)$/;

function callFields(
  { name: spanName, attributes, events }: Span,
  exact: unknown,
  answer: JsonObject,
): CallFields {
  const stated = textOf(attributes, TOOL_NAME) ?? asText(answer.name);
  const derived = spanName.replace(/^(?:execute_tool|tools\/call) ?|\.tool$/, '');
  const name = stated ?? asText(attributes['traceloop.entity.name']) ?? (derived || 'unnamed tool');
  const loose = firstOf(attributes, ANY_INPUT) ?? lastEvent(events, 'gen_ai.tool.message').content;
  const args = exact ?? unwrapped(loose, attributes);
  const fields =
    args === undefined
      ? partialCall(name, { command: attributes.full_command, file_path: attributes.file_path })
      : recordedCall(name, args);
  return ANY_TOOL.test(name) || (!stated && !derived) ? withholding(fields, 'operation') : fields;
}

/** Marks of the frameworks that record arguments after validation has converted them and added defaults. */
const FILLS_IN = ['traceloop.span.kind', 'agent_framework.function.invocation.duration'];
const ADK_CONTENT = ['gcp.vertex.agent.tool_call_args', 'gcp.vertex.agent.tool_response'];

/** LangGraph pauses a tool that asks a person by throwing this, and runs it again with the answer. */
const PAUSE = /^(?:langgraph\.errors\.)?GraphInterrupt\b/m;

/** The OpenAI Agents SDK gives a refused call a span with this result. One whose tool ran has arguments too. */
const NOT_APPROVED = 'Tool execution was not approved.';

function mentionOf(span: Span): Mention {
  const { attributes, events, at, start, end, resource } = span;
  const exact = firstOf(attributes, ARGUMENTS);
  // With content capture off, ADK writes an empty object for both the arguments and the response.
  const isBlanked = ADK_CONTENT.every((key) => attributes[key] === '{}');
  const result = firstOf(attributes, RESULT) ?? lastEvent(events, 'gen_ai.choice').message;
  const answer = toolMessage(result);
  const fields = callFields(span, isBlanked && exact === '{}' ? undefined : exact, answer);
  const output = excerpt(result);
  const error =
    attributes['langfuse.observation.level'] === 'ERROR'
      ? (asText(attributes['langfuse.observation.status_message']) ?? 'ERROR')
      : asText(attributes['error.type']);
  const saysError = output?.includes('rror"') && asObject(decoded(result)).isError === true;
  const hasFailed = span.status === 'error' || error !== undefined || saysError || answer.status === 'error';
  const isRefused = hasFailed && output === NOT_APPROVED && fields.arguments === undefined;
  const isPaused = hasFailed && PAUSE.test(`${span.statusMessage}\n${error}`);
  const status = hasFailed
    ? 'failed'
    : span.status === 'ok' || output !== undefined
      ? 'completed'
      : undefined;
  return {
    at,
    start,
    end,
    resource,
    role: span.isServer ? 'server' : 'client',
    isMcp: attributes['mcp.method.name'] !== undefined || span.name.startsWith('tools/call'),
    isLoose: exact === undefined || firstOf(attributes, FILLS_IN) !== undefined,
    fields: isMasked(result) ? withholding(fields, 'output') : fields,
    callId: textOf(attributes, CALL_ID) ?? asText(answer.tool_call_id),
    status: isRefused ? 'denied' : isPaused ? undefined : status,
    output:
      isMasked(result) || isPaused
        ? undefined
        : (output ?? (hasFailed ? (span.statusMessage ?? error) : undefined)),
  };
}

/** OpenInference's flattened messages may lack the id or the status of a result, which `input.value` then has. */
function flatInput(own: JsonObject): unknown {
  const messages = unflattened(own, 'llm.input_messages.');
  const last = messages?.at(-1);
  const isLossy =
    last?.role === 'tool' && (!last.tool_call_id || REJECTED_CALL.test(asText(last.content) ?? ''));
  const whole = isLossy ? decoded(own['input.value']) : undefined;
  return isObject(whole) && whole.messages ? whole : messages;
}

/** The same goes for the calls in an answer. */
function flatOutput(own: JsonObject): unknown {
  const messages = unflattened(own, 'llm.output_messages.');
  const whole = own['output.value'];
  const isLossy =
    messages?.every(({ tool_calls }) => asArray(tool_calls).length === 0) &&
    typeof whole === 'string' &&
    /"tool_calls": ?\[\{/.test(whole);
  return isLossy ? whole : messages;
}

/** Fills in what was asked and what the model proposed, from attributes or from the GenAI events. */
export function readExchange(facts: Facts, own: JsonObject, events: readonly SpanEvent[]): Facts {
  const details = lastEvent(events, 'gen_ai.client.inference.operation.details');
  const said = lastEvent(events, 'gen_ai.user.message').content;
  const input =
    firstOf(own, MODEL_INPUT) ??
    details['gen_ai.input.messages'] ??
    flatInput(own) ??
    unflattened(own, 'gen_ai.prompt.') ??
    firstOf(own, ANY_INPUT) ??
    (said === undefined ? undefined : { role: 'user', content: said });
  const { asked, isEcho, results, awaited, answers } = modelInput(input);
  if (answers) facts.answers = answers;
  facts.isEcho = isEcho;
  facts.asked = excerpt(asked?.trim() || undefined);
  // An agent's output repeats what its model spans proposed.
  if (facts.kind !== 'model') return facts;
  for (const result of results) result.at = facts.at;
  if (results.length > 0) facts.results = results;
  if (awaited) facts.awaited = awaited;
  const output =
    firstOf(own, MODEL_OUTPUT) ??
    details['gen_ai.output.messages'] ??
    flatOutput(own) ??
    unflattened(own, 'gen_ai.completion.') ??
    firstOf(own, ANY_OUTPUT) ??
    lastEvent(events, 'gen_ai.choice');
  const requests = toolRequests(output);
  if (requests.length > 0)
    facts.proposals = requests.map(({ id, name, args }) => ({
      callId: id,
      fields: recordedCall(name, args),
    }));
  return facts;
}

/** The answers with which the run of this span was resumed. */
function answersOf(attributes: JsonObject): Answer[] | undefined {
  const prompt = attributes['ai.prompt'] ?? (attributes['ai.operationId'] && attributes['input.value']);
  if (typeof prompt === 'string' && !prompt.includes('tool-approval-response')) return undefined;
  if (prompt) return modelInput(prompt).answers;
  const input = firstOf(attributes, ANY_INPUT);
  return input === undefined ? undefined : langChainAnswers(input);
}

/** Interprets the GenAI, MCP, OpenInference, OpenLLMetry and Claude Code attributes. One trace may mix them. */
export function factsOf(span: Span): Facts | undefined {
  const { attributes, at, start, end, resource } = span;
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
