import { expect, test } from 'vitest';
import { credentialsIn } from './credentials';

const found = (text) => [...new Set(credentialsIn(text).map(({ start, end }) => text.slice(start, end)))];
// Constructed, and in pieces so that no scanner takes them for real keys.
const key = (prefix, length = 24) => prefix + 'Ab3d'.repeat(length / 4);

test.each([
  ['https://bob:§@db.example.org/x', 'hunter2'],
  ['postgres://bob:§@db:5432/x', 'p@ss:w0rd'],
  ['redis://:§@cache', 'abcdef'],
  ['https://§@git.example.org/r.git', key('')],
  ['https://a.example/x?page=2&access_token=§&n=1', 'abc'],
  ['https://a.example/x?api-key=§', 'abc'],
  ['https://a.example/x?X-Amz-Signature=§&b=1', 'deadbeef00'],
  ['https://a.example/x?sv=1&sig=§', 'abc%2Bdef123'],
  ['https://a.example/?next=%2Fx%3Ftoken%3D§%26a', 'abc123'],
  ['https://hooks.slack.com/services/§', 'T0000/B0000/abcdEFGH'],
  ['curl -H "Authorization: Bearer §" x', 'opaque'],
  ["curl -H 'Authorization: Basic §' x", 'Ym9iOnB3=='],
  ["curl -H 'X-Api-Key:§' x", 'plain'],
  ["curl -H 'Cookie: §' x", 'sid=1; b=2'],
  ['curl -s -u bob:§ https://a.example', 'pw'],
  ['mysql -u root -p§ shop', 'pw'],
  ['sshpass -p "§" ssh h', 'two words'],
  ['deploy --api-token § --now', 'plain'],
  ['export DB_PASSWORD=§; ls', 'plain'],
  ['STRIPE_KEY=§', 'plain'],
  ['{"password":"§","a":1}', 'two \\" words'],
  ['{"body":"{\\"client_secret\\": \\"§\\"}"}', 'plain'],
  ['{"name":"API_TOKEN","value":"§"}', 'plain'],
  ['password: §', 'plain'],
  ['Her password was § until Monday', 'hunter2'],
  ["ALTER USER bob PASSWORD '§'", 'plain'],
  ['a\\n§ b', key('ghp_')],
  ['x=%22§', key('sk-ant-')],
  ['id §', `AKIA${'A2'.repeat(8)}`],
  ['§ x', `${key('eyJ')}.${key('eyJ')}.${key('')}`],
  ['-----BEGIN RSA PRIVATE KEY-----§-----END RSA PRIVATE KEY-----', '\nMIIE\nAAAA\n'],
])('the secret in %j is found', (text, secret) => {
  expect(found(text.replace('§', () => secret))).toEqual([secret]);
});

test.each([
  'https://a.example:8443/users/bob@example.org?page=2&key=reports/a.pdf',
  'ssh://git@git.example.org/r.git',
  'arn:aws:secretsmanager:eu-west-1:1:secret:prod/db-Ab12Cd',
  'vault://secrets/prod/password',
  '{"max_tokens":4096,"nextPageToken":"abc123def","idempotency_key":"key-1","author":"bob"}',
  'curl -H "Authorization: Bearer $TOKEN" https://a.example',
  'API_KEY=$KEY PWD=/home/bob token=[REDACTED] password=***',
  'The token: expired. The password was wrong.',
  'task-0123456789abcdef0123 npm_config_global_prefix_path',
  'mkdir -p build && docker run -u 1000:1000 -p 80:80 app',
  'sha256:9f3c9f3c9f3c9f3c9f3c9f3c9f3c9f3c9f3c9f3c',
  'if (token == other) bypass=1',
])('%j holds no secret', (text) => expect(found(text)).toEqual([]));
