import { asArray, asObject, asText, isObject, type JsonObject } from '../../../model/json';
import type { CallFields } from '../../calls/describe';
import { NOT_APPROVED } from '../transcripts/chat-parts';
import type { Mention } from './facts';
import { lastEvent, type Span } from './span';
import {
  ANY_INPUT,
  ANY_OUTPUT,
  decoded,
  excerpt,
  firstOf,
  isMasked,
  partialCall,
  recordedCall,
  textOf,
  withholding,
} from './values';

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
const RESULT = [
  'gen_ai.tool.call.result',
  'gcp.vertex.agent.tool_response',
  'gen_ai.output',
  'ai.toolCall.result',
  'ai.toolCall.output',
  'tool_response',
  ...ANY_OUTPUT,
];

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

export function mentionOf(span: Span): Mention {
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
  // The OpenAI Agents SDK gives a refused call a span too. One whose tool ran has arguments.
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
