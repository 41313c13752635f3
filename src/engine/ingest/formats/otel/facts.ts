import type { JsonObject } from '../../../model/json';
import type { Location } from '../../../model/source';
import type { Instant } from '../../../model/time';
import type { CallFields } from '../../calls/describe';
import type { Answer } from './answers';
import type { ModelInput } from './messages';
import type { Ruling } from './ruling';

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
