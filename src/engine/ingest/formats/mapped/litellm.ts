import { asArray, asObject, isObject, type JsonObject } from '../../../model/json';
import { firstUse, type Ignored, type JsonFormat, type JsonReader, share } from '../../format';
import { chatMessages } from '../transcripts/chat';
import { opened } from './paths';

const metadataOf = (payload: JsonObject): JsonObject => asObject(opened(payload.metadata));

const isPayload = (payload: JsonObject): boolean =>
  typeof payload.call_type === 'string' && 'startTime' in payload && 'messages' in payload;

/** The request's messages and then the answer's. A spend log keeps the former in the request's body. */
function messagesOf(payload: JsonObject): JsonObject[] {
  const sent = opened(payload.messages);
  const request = Array.isArray(sent) ? { messages: sent } : asObject(opened(payload.proxy_server_request));
  const { choices, output } = asObject(opened(payload.response));
  const answers = asArray(choices).map((choice) => asObject(choice).message);
  return [...asArray(request.messages ?? request.input), ...answers, ...asArray(output)].filter(isObject);
}

/** LiteLLM logs model requests among its MCP calls. The mapping reads the calls, and the chat reader the rest. */
export function withModelRequests(mcpCalls: JsonFormat): JsonFormat {
  return {
    ...mcpCalls,
    stateless: false,
    carries: ['prompt', 'tool'],
    detect: (records) =>
      Math.max(mcpCalls.detect(records), 0.9 * share(records, ({ value }) => isPayload(value))),
    open(out, options): JsonReader {
      const readers = [mcpCalls.open(out, options), chatMessages.open(out, options)];
      const [calls, chat] = readers;
      return {
        read(record): Ignored {
          const { value: payload, line, offset, length } = record;
          const messages = metadataOf(payload).mcp_tool_call_metadata ? [] : messagesOf(payload);
          if (messages.length === 0) return calls.read(record);
          const parents = [payload];
          return firstUse(
            messages.map((value) => chat.read({ line, offset, length, value, path: 'messages', parents })),
          );
        },
        finish(): void {
          for (const reader of readers) reader.finish?.();
        },
      };
    },
  };
}
