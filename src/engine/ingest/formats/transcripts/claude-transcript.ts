import { ensure } from '../../../model/arrays';
import { asObject, asText, type JsonObject } from '../../../model/json';
import {
  type Ignored,
  type JsonFormat,
  type JsonReader,
  type JsonRecord,
  type Output,
  share,
} from '../../format';
import { asTyped, hasResults, isTyped, readBlocks, STARTS_AGENT } from './claude-blocks';
import { readHookRun } from './claude-gates';
import { type Call, Ledger, REPEATED, type Turn, textOf, timeOf } from './ledger';

const ID = 'claude-code';

type Link = Pick<Turn, 'prompt' | 'basis'>;
const NO_PROMPT: Link = {};

class TranscriptReader implements JsonReader {
  private readonly ledger: Ledger;
  /** By the uuid of each line, the prompt that it descends from. */
  private readonly links = new Map<string | undefined, Link>();
  /** Most lines descend from the one before. */
  private readonly last: { uuid?: string; link?: Link } = { uuid: undefined, link: undefined };
  /** By session, the latest prompt, for lines whose parent is missing. */
  private readonly latest = new Map<string, Link>();
  private readonly modes = new Map<string | undefined, string>();
  /** By the text that they hand over, the calls whose sub-agent has not appeared yet. */
  private readonly delegations = new Map<string, Call[]>();

  constructor(out: Output) {
    this.ledger = new Ledger(out, ID, 'Claude Code');
  }

  read(record: JsonRecord): Ignored {
    const line = record.value;
    if (isAgentNote(line)) return 'the settings of a sub-agent';
    const uuid = asText(line.uuid);
    if (uuid && this.links.has(uuid)) return REPEATED;
    const parentSession = asText(line.sessionId);
    const session = (line.isSidechain === true && asText(line.agentId)) || parentSession;
    const mode = asText(line.permissionMode);
    if (mode) this.modes.set(parentSession, mode);

    const thread = line.isSidechain === true ? `${session} side` : (session ?? '');
    const text = promptText(line);
    let link: Link;
    if (text === undefined) {
      const parent = asText(line.parentUuid ?? line.logicalParentUuid);
      const stated = parent === this.last.uuid ? this.last.link : this.links.get(parent);
      link = stated ?? this.latest.get(thread) ?? NO_PROMPT;
    } else {
      link = { prompt: this.readPrompt(record, text, session) };
      // Sub-agents of version 1 share a session and run side by side, so their order proves nothing.
      const isShared = line.isSidechain === true && session === parentSession;
      this.latest.set(thread, { ...link, basis: isShared ? 'time' : 'order' });
    }
    if (uuid) {
      this.links.set(uuid, link);
      this.last.uuid = uuid;
      this.last.link = link;
    }
    if (text !== undefined) return undefined;

    if (line.type === 'progress') return this.readProgress(record, session);
    if (line.type === 'attachment' && this.readAttachment(record, session)) return undefined;
    if (line.type === 'call-started' && this.noteStart(session, line.toolUseId)) return undefined;
    if (line.type === 'user' && !hasResults(asObject(line.message).content))
      return 'text that no person typed';
    if (line.type !== 'user' && line.type !== 'assistant')
      return mode ? undefined : `a line of type ${asText(line.type)?.slice(0, 40) ?? 'unknown'}`;
    const turn = { session, prompt: link.prompt, basis: link.basis, mode: this.modes.get(parentSession) };
    return readBlocks(this.ledger, record, line, turn, this.noteDelegation);
  }

  finish(): void {
    this.ledger.finish();
  }

  private readonly noteDelegation = (call: Call, block: JsonObject): void => {
    const text = block.name && STARTS_AGENT.test(String(block.name)) && asText(asObject(block.input).prompt);
    if (!text) return;
    this.ledger.spanOf(call);
    ensure(this.delegations, text, () => []).push(call);
  };

  /** The oldest call that handed over this text and was not turned down. */
  private starterOf(text: string): Call | undefined {
    const calls = this.delegations.get(text) ?? [];
    let call = calls.shift();
    while (call && !call.event.unanswered && calls.length > 0) call = calls.shift();
    if (calls.length === 0) this.delegations.delete(text);
    return call;
  }

  private readPrompt(record: JsonRecord, text: string, session: string | undefined): string {
    const line = record.value;
    const isSide = line.isSidechain === true;
    const starter = isSide ? this.starterOf(text) : undefined;
    return this.ledger.prompt(record, asText(line.uuid), {
      timestamp: timeOf(line.timestamp),
      session_id: session,
      origin: isSide || text.startsWith('<teammate-message') ? 'agent_generated' : 'user_input',
      parent_session: session === line.sessionId ? undefined : asText(line.sessionId),
      parent_id: starter?.event.span_id,
      link_basis: starter && 'likeness',
      text,
      mode: asText(line.permissionMode),
      details: { cwd: line.cwd, git_branch: line.gitBranch || undefined, version: line.version },
    });
  }

  private readAttachment(record: JsonRecord, session: string | undefined): boolean {
    const run = asObject(record.value.attachment);
    const call = this.ledger.find(session, asText(run.toolUseID));
    return call !== undefined && readHookRun(this.ledger, record, call, run);
  }

  private noteStart(session: string | undefined, id: unknown): boolean {
    const call = this.ledger.find(session, asText(id));
    if (call) call.hasBegun = true;
    return call !== undefined;
  }

  /** A sub-agent that never returned is named only by its progress lines. */
  private readProgress(record: JsonRecord, session: string | undefined): Ignored {
    const { type, agentId } = asObject(record.value.data);
    const child = asText(agentId);
    const call = this.ledger.find(session, asText(record.value.parentToolUseID));
    // Hooks report their progress before any prompt is shown.
    if (call && type !== 'hook_progress') call.hasBegun = true;
    if (!child || !call || call.event.child_session) return 'a line of type progress';
    call.event.child_session = child;
    this.ledger.relate(call, record);
    return undefined;
  }
}

/** The text of a line that gives an instruction. Most lines of type `user` give none. */
function promptText(line: JsonObject): string | undefined {
  let content: unknown;
  if (line.type === 'attachment') {
    const attachment = asObject(line.attachment);
    if (attachment.type === 'queued_command') content = attachment.prompt;
  } else if (line.type === 'user' && !line.isMeta && !line.isCompactSummary) {
    const kind = asObject(line.origin).kind;
    if (kind === undefined || kind === 'human' || line.isSidechain === true)
      content = asObject(line.message).content;
  }
  if (content === undefined || hasResults(content)) return undefined;
  const text = textOf(content);
  return isTyped(text) ? asTyped(text) : undefined;
}

/** The one record of `agent-<id>.meta.json`, which stands beside a sub-agent's transcript. */
function isAgentNote(line: JsonObject): boolean {
  if (line.type !== undefined || typeof line.agentType !== 'string') return false;
  return (
    'toolUseId' in line || Object.keys(line).every((key) => key === 'agentType' || key === 'description')
  );
}

/** Other agents write `parentUuid` too, with `parts` in place of `content`. */
function isTranscriptLine({ value }: JsonRecord): boolean {
  if ('parentUuid' in value && 'sessionId' in value) return 'content' in asObject(value.message);
  return (value.type === 'summary' && 'leafUuid' in value) || value.type === 'file-history-snapshot';
}

export const claudeTranscript: JsonFormat = {
  id: ID,
  title: 'Claude Code transcript',
  foundAt:
    '`~/.claude/projects/<project>/<session>.jsonl`. Sub-agents are in `agent-<id>.jsonl`, beside it or under `<session>/subagents/`.',
  carries: ['prompt', 'tool'],
  proves:
    'What was asked, each call with its own result, refusals, the standing mode, and who started a sub-agent. Newer versions also say who or what allowed each call.',
  cannotProve:
    'Any effect or, in older versions, who or what allowed a call. The account that runs the agent can edit the file.',
  framing: 'json',
  detect: (records) =>
    records.length === 1 && isAgentNote(records[0].value) ? 0.5 : share(records, isTranscriptLine),
  open: (out) => new TranscriptReader(out),
};
