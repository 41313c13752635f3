import type { Format } from '../../format';
import { cloudTrail } from './cloudtrail';
import { combinedAccess } from './combined';
import { envoyJson, envoyText } from './envoy';
import { kubernetesAudit } from './kubernetes';
import { postgresCsv, postgresJson, postgresText } from './postgres';

export const effectFormats: readonly Format[] = [
  cloudTrail,
  kubernetesAudit,
  combinedAccess,
  envoyText,
  envoyJson,
  postgresCsv,
  postgresJson,
  postgresText,
];
