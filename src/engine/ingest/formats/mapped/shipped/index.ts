import type { Mapping } from '../schema';
import agentgateway from './agentgateway.json';
import contextforge from './contextforge.json';
import dockerGateway from './docker-mcp-gateway.json';
import dockerPolicy from './docker-mcp-policy.json';
import github from './github-audit.json';
import litellm from './litellm.json';
import opa from './opa.json';
import toolhive from './toolhive.json';

/** GitHub's export offers the same records as CSV. */
const githubCsv = {
  ...github,
  name: 'github-audit-csv',
  input: 'csv',
  about: { ...github.about, title: 'GitHub audit log in CSV' },
};

/** A test checks these against the schema, which spares every parser thread the work. */
export const SHIPPED_MAPPINGS = [
  opa,
  github,
  githubCsv,
  toolhive,
  agentgateway,
  dockerGateway,
  dockerPolicy,
  contextforge,
  litellm,
] as unknown as readonly Mapping[];
