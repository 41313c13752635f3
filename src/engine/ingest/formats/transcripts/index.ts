import type { Format } from '../../format';
import { chatMessages } from './chat';
import { claudeStream } from './claude-stream';
import { claudeTranscript } from './claude-transcript';
import { codexAppServer } from './codex-app-server';
import { codexExec } from './codex-exec';
import { codexRollout } from './codex-rollout';
import { hooks } from './hooks';

export const transcriptFormats: readonly Format[] = [
  claudeTranscript,
  claudeStream,
  hooks,
  codexRollout,
  codexAppServer,
  codexExec,
  chatMessages,
];
