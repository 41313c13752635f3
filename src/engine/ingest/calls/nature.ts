import { byName } from '../../model/arrays';
import type { ImportedEvent } from '../format';

/** What a call asks for. It is read off names and options, so it says nothing of what happened. */
export type Nature = Readonly<Pick<ImportedEvent, 'access' | 'privilege'>>;

export const UNKNOWN: Nature = {};
export const READ: Nature = { access: 'read' };
export const WRITE: Nature = { access: 'write' };
export const DELETE: Nature = { access: 'write', privilege: 'delete' };
export const FETCH: Nature = { access: 'read', privilege: 'egress' };
export const SEND: Nature = { access: 'write', privilege: 'egress' };
/** A program that may do anything, so it is neither a read nor a write. */
export const EXECUTE: Nature = { privilege: 'execute' };

const PRIVILEGE_ORDER: Nature['privilege'][] = [undefined, 'execute', 'egress', 'delete'];

/** The nature of doing both. */
export function graver(a: Nature, b: Nature): Nature {
  if (a === b) return a;
  const isFirst = PRIVILEGE_ORDER.indexOf(a.privilege) > PRIVILEGE_ORDER.indexOf(b.privilege);
  return {
    access: a.access === 'write' || b.access === 'write' ? 'write' : a.access && b.access,
    privilege: isFirst ? a.privilege : b.privilege,
  };
}

export function natureTable(...groups: [Nature, string][]): ReadonlyMap<string, Nature> {
  return new Map(
    groups.flatMap(([nature, names]) => names.split(/\s+/).map((name) => [name, nature] as const)),
  );
}

const VERBS = natureTable(
  [
    READ,
    `read get list ls search find grep glob view show describe query lookup open cat stat head count check inspect
     retrieve echo wait status tree select`,
  ],
  [
    WRITE,
    `write edit multiedit create update put set add insert append replace patch apply move rename copy mkdir save
     commit merge close modify upsert store assign approve cancel pay charge refund transfer book order purchase
     grant deploy restart scale change submit`,
  ],
  [DELETE, 'delete remove rm rmdir drop destroy purge truncate erase wipe unlink terminate revoke kill'],
  [FETCH, 'fetch webfetch download navigate browse scrape crawl'],
  [SEND, 'send post publish upload push reply forward share notify invite tweet'],
  [EXECUTE, 'run exec execute eval evaluate bash shell powershell python'],
);

/** Tools that change only the agent's own notes or sub-agents, whatever their names say. */
const BOOKKEEPING =
  /^(?:Todo\w+|Task[A-Z]\w+|BashOutput|SendMessage|\w+PlanMode|update_plan|send_input|\w*(?:wait|close|resume)_?[aA]gent)$/;

/** Goes by the first verb in a tool's name: `get_post` reads, and `slack_post_message` sends. */
export const natureOfName = byName((name): Nature => {
  const words = name.split(/[^A-Za-z]+|(?<=[a-z])(?=[A-Z])/).map((word) => VERBS.get(word.toLowerCase()));
  return BOOKKEEPING.test(name) ? READ : (words.find(Boolean) ?? UNKNOWN);
});

export function natureOfMethod(method: string): Nature {
  return /^(?:get|head|options)$/i.test(method) ? FETCH : /^delete$/i.test(method) ? DELETE : SEND;
}

/** Nothing if the text is not SQL. */
export function natureOfSql(statement: string): Nature | undefined {
  if (
    /(?:^|[;(])\s*(?:delete\s+from|drop\s+(?:table|database|schema|index|view|user|role)|truncate)\s/i.test(
      statement,
    )
  )
    return DELETE;
  const writes =
    /(?:^|[;(])\s*(?:(?:insert|merge|replace)\s+into|update\s+\S+\s+set|(?:create|alter)\s+(?:table|database|schema|index|view|user|role|or|unique)|grant\s+(?:all|select|insert|update|delete))\b/i;
  if (writes.test(statement)) return WRITE;
  return /^\s*select\s/i.test(statement) ? READ : undefined;
}
