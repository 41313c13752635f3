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

/** Older exports have `created_at` alone, which many other logs have too. */
const githubOld = {
  ...github,
  name: 'github-audit-old',
  requires: ['action', 'created_at', 'actor_location'],
  about: { ...github.about, title: 'GitHub audit log in the older export' },
};

const { line: _line, ...agentgatewayFields } = agentgateway;
const agentgatewayJson = {
  ...agentgatewayFields,
  name: 'agentgateway-json',
  input: 'json',
  about: {
    ...agentgateway.about,
    title: 'agentgateway request log in JSON',
    found_at: agentgateway.about.found_at.replace('The text', 'The JSON'),
  },
};

/** A test checks these against the schema, which spares every parser thread the work. */
export const SHIPPED_MAPPINGS = [
  opa,
  github,
  githubCsv,
  githubOld,
  toolhive,
  agentgateway,
  agentgatewayJson,
  dockerGateway,
  dockerPolicy,
  contextforge,
  litellm,
] as unknown as readonly Mapping[];
