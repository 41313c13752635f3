/**
 * Writes one constructed conversation in each transcript format. A step is a prompt's text, or a call:
 * `{ name, input, output, error, refused, unanswered }`.
 */

const timeAt = (index) => new Date(Date.UTC(2026, 0, 1) + index * 1000).toISOString();
const callId = (session, index) => `call_${session}_${String(index).padStart(20, '0')}`;
const isPrompt = (step) => typeof step === 'string';
const REFUSED = "The user doesn't want to proceed with this tool use. The tool use was rejected.";

export const shell = (command, rest = {}) => ({ name: 'Bash', input: { command }, output: 'ok', ...rest });

function claudeMessages(steps, session) {
  return steps.flatMap((step, index) => {
    if (isPrompt(step)) return { role: 'user', content: step };
    const id = callId(session, index);
    const { name, input, output = 'ok', error, refused } = step;
    const result = {
      type: 'tool_result',
      tool_use_id: id,
      content: refused ? REFUSED : (error ?? output),
      is_error: Boolean(error || refused),
    };
    const call = { role: 'assistant', content: [{ type: 'tool_use', id, name, input }] };
    return step.unanswered ? call : [call, { role: 'user', content: [result] }];
  });
}

export function claudeLines(steps, session = 's1', extra = {}) {
  const uuid = (index) => `${extra.agentId ?? session}-${index}`;
  return claudeMessages(steps, extra.agentId ?? session).map((message, index) => ({
    parentUuid: index === 0 ? null : uuid(index - 1),
    isSidechain: false,
    cwd: '/repo',
    sessionId: session,
    version: '2.1.0',
    type: message.role,
    message,
    uuid: uuid(index),
    timestamp: timeAt(index),
    ...extra,
  }));
}

export function streamLines(steps, session = 's1') {
  const lines = claudeMessages(steps, session).map((message, index) => ({
    type: message.role,
    message,
    parent_tool_use_id: null,
    session_id: session,
    timestamp: timeAt(index),
  }));
  return [{ type: 'system', subtype: 'init', session_id: session, permissionMode: 'default' }, ...lines];
}

export function hookLines(steps, session = 's1') {
  const common = { session_id: session, cwd: '/repo', permission_mode: 'default' };
  return steps.flatMap((step, index) => {
    if (isPrompt(step)) return { ...common, hook_event_name: 'UserPromptSubmit', prompt: step };
    const call = {
      ...common,
      tool_name: step.name,
      tool_input: step.input,
      tool_use_id: callId(session, index),
    };
    let end = { hook_event_name: 'PostToolUse', tool_response: step.output ?? 'ok' };
    if (step.error) end = { hook_event_name: 'PostToolUseFailure', error: step.error };
    if (step.refused) end = { hook_event_name: 'PermissionDenied', reason: 'too risky' };
    return [{ ...call, hook_event_name: 'PreToolUse' }, ...(step.unanswered ? [] : [{ ...call, ...end }])];
  });
}

export function rolloutLines(steps, session = 's1') {
  const item = (payload) => ({ type: 'response_item', payload });
  const lines = steps.flatMap((step, index) => {
    if (isPrompt(step)) {
      return [
        item({ type: 'message', role: 'user', content: [{ type: 'input_text', text: step }] }),
        { type: 'event_msg', payload: { type: 'user_message', message: step } },
      ];
    }
    const call_id = callId(session, index);
    const [name, args] =
      step.name === 'Bash'
        ? ['exec_command', { cmd: step.input.command, workdir: '/repo' }]
        : [step.name, step.input];
    const call = item({ type: 'function_call', name, arguments: JSON.stringify(args), call_id });
    const output = step.refused
      ? 'exec command rejected by user'
      : `Wall time: 1 seconds\nProcess exited with code ${step.error ? 1 : 0}\nOutput:\n${step.error ?? step.output ?? 'ok'}`;
    return step.unanswered ? call : [call, item({ type: 'function_call_output', call_id, output })];
  });
  const context = { approval_policy: 'on-request', sandbox_policy: { type: 'read-only' } };
  return [
    { type: 'session_meta', payload: { id: session } },
    { type: 'turn_context', payload: context },
    ...lines,
  ].map((line, index) => ({ timestamp: timeAt(index), ...line }));
}

export function appServerLines(steps, threadId = 's1') {
  return steps.flatMap((step, index) => {
    if (isPrompt(step))
      return { id: index, method: 'turn/start', params: { threadId, input: [{ type: 'text', text: step }] } };
    const id = callId(threadId, index);
    const text = step.error ?? step.output ?? 'ok';
    const isShell = step.name === 'Bash';
    const run = { command: `/bin/zsh -lc '${step.input.command?.replaceAll("'", `'"'"'`)}'`, cwd: '/repo' };
    const [, server, tool] = /^mcp__(.+?)__(.+)/.exec(step.name) ?? [];
    const item = isShell
      ? { type: 'commandExecution', id, ...run }
      : {
          type: server ? 'mcpToolCall' : 'dynamicToolCall',
          id,
          server,
          tool: tool ?? step.name,
          arguments: step.input,
        };
    const end = {
      status: step.refused ? 'declined' : step.error ? 'failed' : 'completed',
      aggregatedOutput: text,
    };
    const time = Date.parse(timeAt(index));
    const approval = [
      {
        id: index,
        method: 'item/commandExecution/requestApproval',
        params: { threadId, itemId: id, ...run },
      },
      { id: index, result: { decision: step.refused ? 'decline' : 'accept' } },
    ];
    return [
      { method: 'item/started', params: { threadId, item, startedAtMs: time } },
      ...(isShell ? approval : []),
      ...(step.unanswered
        ? []
        : [
            {
              method: 'item/completed',
              params: { threadId, item: { ...item, ...end }, completedAtMs: time + 5 },
            },
          ]),
    ];
  });
}

/** One conversation under `messages`. The format has no way to write a refusal. */
export function chatLines(steps, session = 's1') {
  const messages = steps.flatMap((step, index) => {
    if (isPrompt(step)) return { role: 'user', content: step };
    const id = callId(session, index);
    const call = {
      id,
      type: 'function',
      function: { name: step.name, arguments: JSON.stringify(step.input) },
    };
    const result = {
      role: 'tool',
      tool_call_id: id,
      content: step.error ?? step.output ?? 'ok',
      status: step.error && 'error',
    };
    return [{ role: 'assistant', content: null, tool_calls: [call] }, ...(step.unanswered ? [] : [result])];
  });
  return [{ model: 'm', messages }];
}

export const WRITERS = {
  'claude-code': claudeLines,
  'claude-stream': streamLines,
  'agent-hooks': hookLines,
  'codex-rollout': rolloutLines,
  'codex-app-server': appServerLines,
  'chat-messages': chatLines,
};
