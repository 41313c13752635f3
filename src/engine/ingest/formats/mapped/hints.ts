import type { Field } from '../../../model/contract';
import type { Stage } from '../../../model/words';

const words = (text: string): string[] => text.split(' ');

/** What logs call each field, without case or spacing, the likeliest first. */
export const FIELD_HINTS: Partial<Record<Field, string[]>> = {
  timestamp: words(
    'timestamp time ts datetime eventtime starttime startedat createdat loggedat when date at zeit zeitpunkt',
  ),
  principal: words(
    'principal username useremail user actor caller subject userid account who email benutzer',
  ),
  operation: words(
    'operation toolname tool functionname function action op method verb eventname command aktion',
  ),
  target: words('target resource url uri filepath file path object destination table ziel'),
  arguments: words('arguments args params parameters toolinput'),
  component: words('component server service system source producer host app'),
  session_id: words('session conversationid threadid runid'),
  call_id: words('toolcallid tooluseid'),
  trace_id: words('trace'),
  action_id: words('correlationid'),
  policy_version: words('policy policyid'),
  reason_code: words('reason rule'),
  text: words('prompt query statement sql'),
  output: words('response'),
};

/** What logs call a column that says how things went. Which field it is shows in its values. */
export const VERDICT_COLUMNS = words(
  'outcome decision verdict approval approved allowed status state result success ok ergebnis',
);
export const STAGE_COLUMNS = words('stage type kind eventtype event phase step category');

/** What logs write for each of the contract's words. */
export const WORD_HINTS = {
  stage: {
    prompt: words('prompt userprompt usermessage instruction'),
    decision: words('decision approval authorization authorisation authz policy consent permission'),
    tool: words('tool toolcall call tooluse execution exec invocation run'),
    effect: words('effect sideeffect write change mutation'),
  },
  outcome: {
    allow: words('allow allowed approve approved permit permitted granted accept accepted true yes'),
    deny: words('deny denied reject rejected block blocked refused forbidden false no'),
  },
  status: {
    completed: words('completed complete ok success succeeded successful done true 200 201 204'),
    failed: words('failed fail failure error errored false 400 404 500'),
    incomplete: words(
      'incomplete timeout timedout cancelled canceled aborted pending running inprogress working 202 408 504',
    ),
    denied: words('denied deny blocked refused rejected forbidden 401 403'),
    not_started: words('notstarted skipped'),
  },
  result: {
    applied: words('applied ok success succeeded committed done true 200 201 204'),
    refused: words('refused denied rejected forbidden 401 403'),
    replayed: words('replayed'),
    unknown: words('unknown failed error timeout 500 504'),
  },
} as const;

const SHARED: Field[] = [
  'timestamp',
  'component',
  'principal',
  'session_id',
  'trace_id',
  'action_id',
  'span_id',
  'parent_id',
];
const BOUND: Field[] = ['operation', 'target', 'args_digest', 'idempotency_key'];

/** The fields that the rules read on each stage, apart from its verdict. */
export const STAGE_FIELDS: Record<Stage, readonly Field[]> = {
  prompt: [...SHARED, 'text', 'origin'],
  decision: [
    ...SHARED,
    ...BOUND,
    'arguments',
    'call_id',
    'capabilities',
    'expires_at',
    'policy_version',
    'reason_code',
  ],
  tool: [...SHARED, ...BOUND, 'arguments', 'call_id', 'capabilities', 'output'],
  effect: [...SHARED, ...BOUND, 'access', 'request_id', 'text'],
};

export const VERDICT_FIELDS = { decision: 'outcome', tool: 'status', effect: 'result' } as const;
