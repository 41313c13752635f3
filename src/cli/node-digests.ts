import { createHmac, hash } from 'node:crypto';
import type { Digests } from '../engine/ingest/digests';

export const nodeDigests: Digests = {
  sha256: (data) => hash('sha256', data),
  hmac: (key, text) => createHmac('sha256', key).update(text).digest('base64'),
};
