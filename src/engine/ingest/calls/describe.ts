import { canonicalJson, isObject, type JsonObject, tryParseJson } from '../../model/json';
import { ARGS_DIGEST_PREFIX } from '../../model/words';
import { digests } from '../digests';
import type { ImportedEvent } from '../format';
import {
  DELETE,
  FETCH,
  type Nature,
  natureOfMethod,
  natureOfName,
  natureOfSql,
  READ,
  SEND,
  UNKNOWN,
  WRITE,
} from './nature';
import { natureOfCommand } from './shell-nature';
import { unwrapShell } from './shell-words';
import { patchTargets, type Targets, targetsOf } from './targets';

export type CallFields = Pick<
  ImportedEvent,
  | 'operation'
  | 'server'
  | 'target'
  | 'target_kind'
  | 'other_targets'
  | 'access'
  | 'privilege'
  | 'args_digest'
  | 'arguments'
  | 'withheld'
>;

interface Reading {
  /** What the digest covers: the arguments, less what one log of a call has and another lacks. */
  readonly essence: unknown;
  readonly targets?: Targets;
  readonly nature: Nature;
}

const COMMAND_KEYS = ['command', 'cmd', 'full_command', 'bash_command'];
/** How a client runs a command. Hooks, spans and end events each leave out some of these. */
const RUN_OPTIONS = new Set([
  ...COMMAND_KEYS,
  ...`description timeout timeout_ms workdir working_directory max_output_tokens yield_time_ms justification login tty
      shell run_in_background sandbox_permissions with_escalated_permissions prefix_rule dangerouslyDisableSandbox
      git_commit_id`.split(/\s+/),
]);
const EDITOR_COMMAND = /^(?:view|create|str_replace|insert|undo_edit)$/;
const PATCH = /^\s*\*\*\* Begin Patch/;

let lastText: string | undefined;
let lastDigest = '';

/** SHA-256 in hex. The next record often repeats the last one's arguments. */
export function textDigest(text: string): string {
  if (text !== lastText) lastDigest = digests.sha256(text);
  lastText = text;
  return lastDigest;
}

/** Logs hold arguments as a value, as JSON text, or as JSON text encoded twice. No arguments are `{}`. */
function decoded(args: unknown): unknown {
  let value = args;
  for (let round = 0; round < 2 && typeof value === 'string' && /^\s*[{["]|^null$/.test(value); round++)
    value = tryParseJson(value) ?? (value === 'null' ? null : value);
  return value === null || value === '' ? {} : value;
}

function without(args: JsonObject, isDropped: (key: string, value: unknown) => boolean): JsonObject {
  for (const key in args) {
    if (isDropped(key, args[key]))
      return Object.fromEntries(Object.entries(args).filter(([name, value]) => !isDropped(name, value)));
  }
  return args;
}

/** Clients fill in defaults between the model's proposal and the run. */
const isDefault = (key: string, value: unknown): boolean =>
  value === null || (key === 'replace_all' && !value);

function commandOf(args: JsonObject): string | readonly string[] | undefined {
  const command = args.command ?? args.cmd ?? args.full_command;
  if (Array.isArray(command)) return command.length > 0 ? command.map(String) : undefined;
  if (typeof command !== 'string' || command === '') return undefined;
  return Array.isArray(args.args) ? [command, ...args.args.map(String)] : command;
}

function readPatch(patch: string): Reading {
  const targets = patchTargets(patch);
  return { essence: { patch: patch.trim() }, targets, nature: targets.deletes ? DELETE : WRITE };
}

function readCommand(command: string | readonly string[], args: JsonObject): Reading {
  const line = unwrapShell(command);
  const essence: JsonObject = { command: line };
  for (const key in args) if (!RUN_OPTIONS.has(key) && args[key] !== null) essence[key] = args[key];
  return { essence, targets: { kind: 'command', all: [line] }, nature: natureOfCommand(line) };
}

function natureOfTool(operation: string, args: JsonObject, targets: Targets | undefined): Nature {
  const named = natureOfName(operation);
  const statement = args.sql ?? args.query ?? args.statement;
  const sql = typeof statement === 'string' && !/search/i.test(operation) && natureOfSql(statement);
  if (sql) return sql;
  if (targets?.kind !== 'url') return named;
  if (typeof args.method === 'string') return natureOfMethod(args.method);
  if (named === UNKNOWN) return (args.body ?? args.data) ? SEND : FETCH;
  return named === READ ? FETCH : named === WRITE ? SEND : named;
}

/** The digest goes by the shape of the arguments and not by the tool's name, which differs from log to log. */
function read(operation: string, value: unknown): Reading {
  if (typeof value === 'string') {
    if (PATCH.test(value)) return readPatch(value);
    if (/(?:bash|shell|terminal)$/i.test(operation)) return readCommand(value, {});
  }
  if (!isObject(value)) return { essence: value, nature: natureOfName(operation) };
  // Claude Code writes the person's answers, and the plan from its file, into these calls' input before they run.
  if (operation === 'AskUserQuestion' || operation === 'ExitPlanMode')
    return { essence: { questions: value.questions }, nature: READ };
  const command = commandOf(value);
  const patch = Array.isArray(command)
    ? command[0] === 'apply_patch' && command[1]
    : (command ?? value.input ?? value.patch);
  if (typeof patch === 'string' && PATCH.test(patch)) return readPatch(patch);
  const isEditor = typeof command === 'string' && EDITOR_COMMAND.test(command) && 'path' in value;
  if (command && !isEditor) return readCommand(command, value);
  const targets = targetsOf(value);
  const nature = isEditor ? (command === 'view' ? READ : WRITE) : natureOfTool(operation, value, targets);
  return { essence: without(value, isDefault), targets, nature };
}

/**
 * The contract's view of a tool call, the same whichever log it was found in, so that witnesses compare.
 * `args` is an object or its JSON text; leave it out if the log withholds it.
 */
export function describeCall(name: string, args: unknown): CallFields {
  const [, server, operation = name] = (name.startsWith('mcp__') && /^mcp__(.+?)__(.+)$/.exec(name)) || [];
  if (args === undefined) {
    const { access, privilege } = natureOfName(operation);
    return { operation, server, access, privilege, withheld: ['args_digest', 'target'] };
  }
  const value = decoded(args);
  const { essence, targets, nature } = read(operation, value);
  const text = canonicalJson(value);
  const all = targets?.all ?? [];
  return {
    operation,
    server,
    target: all[0],
    target_kind: all.length > 0 ? targets?.kind : undefined,
    other_targets: all.length > 1 ? all.slice(1) : undefined,
    access: nature.access,
    privilege: nature.privilege,
    arguments: text,
    args_digest: ARGS_DIGEST_PREFIX + textDigest(essence === value ? text : canonicalJson(essence)),
  };
}
