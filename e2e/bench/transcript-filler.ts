const usage = {
  input_tokens: 4,
  cache_creation_input_tokens: 512,
  cache_read_input_tokens: 21804,
  cache_creation: { ephemeral_5m_input_tokens: 512, ephemeral_1h_input_tokens: 0 },
  output_tokens: 96,
  service_tier: 'standard',
};
const REMARK = 'That narrows it down. I will look at how the value is read before I change anything.';
const pieces = (text) => text.match(/.{1,12}/g).slice(0, 10);

function claudeLine(line, resultKey) {
  const [block] = line.message?.content ?? [];
  if (block?.type === 'tool_result')
    return [{ ...line, [resultKey]: { stdout: block.content, stderr: '', interrupted: false } }];
  if (block?.type !== 'tool_use') return [line];
  const message = {
    id: `msg_${block.id}`,
    type: 'message',
    model: 'model',
    ...line.message,
    stop_reason: null,
    usage,
  };
  const remark = { ...message, content: [{ type: 'text', text: REMARK }] };
  return [
    { ...line, message: remark, uuid: line.uuid && `${line.uuid}r` },
    { ...line, message },
  ];
}

/** By format, what the real producer writes around a line: token counts, remarks, streamed pieces, a second copy of a result. */
export const FILLERS = {
  'claude-code': (line) => claudeLine(line, 'toolUseResult'),
  'claude-stream': (line) => claudeLine(line, 'tool_use_result'),
  'agent-hooks': (line) => [
    { ...line, transcript_path: `/home/dev/.claude/projects/-repo/${line.session_id}.jsonl` },
  ],
  'codex-rollout'(line) {
    const { timestamp, payload } = line;
    if (payload.type !== 'function_call') return [line];
    const info = { total_token_usage: usage, last_token_usage: usage };
    return [
      {
        timestamp,
        type: 'response_item',
        payload: { type: 'reasoning', summary: [], encrypted_content: 'gAAAAB'.repeat(150) },
      },
      { timestamp, type: 'event_msg', payload: { type: 'agent_message', message: REMARK } },
      line,
      { timestamp, type: 'event_msg', payload: { type: 'token_count', info } },
    ];
  },
  'codex-app-server'(line) {
    if (line.method !== 'item/started') return [line];
    const { threadId, item } = line.params;
    const deltas = pieces(REMARK).map((delta) => ({
      method: 'item/agentMessage/delta',
      params: { threadId, itemId: item.id, delta },
    }));
    return [
      ...deltas,
      {
        method: 'thread/tokenUsage/updated',
        params: { threadId, tokenUsage: { total: usage, last: usage } },
      },
      line,
    ];
  },
  'chat-messages': (line) => [line],
};
