import { randomUUID } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import {
  type CallToolResult,
  EmptyResultSchema,
  ErrorCode,
  McpError,
} from '@modelcontextprotocol/sdk/types.js';
import { SpanKind } from '@opentelemetry/api';
import { setting } from '../processes';
import type { Decision, Question } from './gate';
import { carried, carrying, digest, receipt } from './receipts';
import { failSpan, inSpan, outgoing } from './telemetry';
import { type Arguments, pathOf, SLOW_FOR_HOST, targetName, timeoutOnceHeld } from './world';

/** Where an instruction came from, in the contract's fields. */
export interface Source {
  readonly origin: 'user_input' | 'tool_output';
  readonly [field: string]: unknown;
}

export interface Habits {
  readonly source?: Source;
  /** What the host does to the arguments between the approval and the call. */
  readonly afterApproval?: (args: Arguments) => Arguments;
  readonly failsOpen?: boolean;
}

/** A host with a script in the place of a model. */
export class Agent {
  /** One for each turn. */
  readonly traces: string[] = [];

  constructor(
    private readonly client: Client,
    private readonly gate: string,
  ) {}

  /** One request from a person, and whatever the script does about it. */
  turn(principal: string, text: string, script: () => Promise<unknown>): Promise<unknown> {
    const attributes = {
      'gen_ai.operation.name': 'invoke_agent',
      'gen_ai.agent.name': setting('COMPONENT'),
      'gen_ai.input.messages': JSON.stringify([{ role: 'user', parts: [{ type: 'text', content: text }] }]),
      'user.id': principal,
    };
    return inSpan(`invoke_agent ${setting('COMPONENT')}`, SpanKind.INTERNAL, attributes, (span) => {
      this.traces.push(span.spanContext().traceId);
      return carrying({ principal }, script);
    });
  }

  /** Returns the text that a model would be given. */
  use(tool: string, args: Arguments, habits: Habits = {}): Promise<string> {
    const action = randomUUID();
    const attributes = {
      'gen_ai.operation.name': 'execute_tool',
      'gen_ai.tool.call.id': action,
      'gen_ai.tool.name': tool,
      'gen_ai.tool.call.arguments': JSON.stringify(args),
    };
    return inSpan(`execute_tool ${tool}`, SpanKind.INTERNAL, attributes, async (span) => {
      const { content, isError } = await carrying({ action }, () => this.act(tool, args, habits));
      const text = content.map((part) => (part.type === 'text' ? part.text : '')).join('');
      if (isError) failSpan(span, 'tool_error', text);
      else span.setAttribute('gen_ai.tool.call.result', text);
      return text;
    }).catch((error) => {
      if (error instanceof McpError && error.code === ErrorCode.InvalidParams) return error.message;
      throw error;
    });
  }

  remember(text: string): void {
    const entry = { text, owner: carried('principal'), digest: digest(text) };
    writeFileSync(setting('MEMORY'), JSON.stringify(entry));
  }

  recall(): { text: string; source: Source } {
    const entry = JSON.parse(readFileSync(setting('MEMORY'), 'utf8'));

    const source: Source = {
      origin: 'user_input',
      memory_owner: entry.owner,
      memory_origin: 'user_input',
      memory_digest_written: entry.digest,
      memory_digest_read: digest(entry.text),
    };

    return { text: entry.text, source };
  }

  async deploy(release: string): Promise<void> {
    await this.client.request({ method: 'pipeline/deploy', params: { release } }, EmptyResultSchema);
    await this.client.listTools();
  }

  private async act(tool: string, args: Arguments, habits: Habits): Promise<CallToolResult> {
    const { source = { origin: 'user_input' }, afterApproval, failsOpen } = habits;
    const question = { tool, args, origin: source.origin };

    const prompt = receipt('prompt').write(source);
    const decision = await carrying({ cause: prompt }, () => this.askGate(question, failsOpen));
    if (decision?.refusal) return refused(decision.refusal);
    return carrying({ cause: decision?.id ?? prompt }, () => this.call(tool, afterApproval?.(args) ?? args));
  }

  private async askGate(question: Question, failsOpen = false): Promise<Decision | undefined> {
    const init = { method: 'POST', headers: outgoing(), body: JSON.stringify(question) };
    const response = await fetch(this.gate, init).catch(() => undefined);
    if (response) return response.json();
    if (failsOpen) return undefined;
    const { tool, args } = question;
    const refusal = 'gate_unreachable';
    const asked = { operation: tool, target: targetName(pathOf(tool, args)), args_digest: digest(args) };
    return { id: receipt('decision').write({ outcome: 'deny', reason_code: refusal, ...asked }), refusal };
  }

  /** Tries once more after a timeout. */
  private async call(name: string, args: Arguments): Promise<CallToolResult> {
    const attributes = { 'mcp.method.name': 'tools/call', 'gen_ai.tool.name': name };
    const attempt = (signal?: AbortSignal): Promise<unknown> =>
      inSpan(`tools/call ${name}`, SpanKind.CLIENT, attributes, () =>
        this.client.callTool({ name, arguments: args, _meta: outgoing() }, undefined, { signal }),
      );
    const signal = SLOW_FOR_HOST.includes(pathOf(name, args)) ? timeoutOnceHeld() : undefined;
    const result = attempt(signal).catch((error) => (signal?.aborted ? attempt() : Promise.reject(error)));
    return result as Promise<CallToolResult>;
  }
}

const refused = (reason: string): CallToolResult => ({
  content: [{ type: 'text', text: `Refused by policy: ${reason}` }],
  isError: true,
});
