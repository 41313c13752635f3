import { expect, test } from 'vitest';
import { credentialsIn } from './credentials';

const found = (text) => [...new Set(credentialsIn(text).map(({ start, end }) => text.slice(start, end)))];
// Constructed, and in pieces so that no scanner takes them for real keys.
const key = (prefix, length = 24) => prefix + 'Ab3d'.repeat(length / 4);

test.each([
  ['https://bob:§@db.example.org/x', 'hunter2'],
  ['postgres://bob:§@db:5432/x', 'p@ss:w0rd'],
  ['redis://:§@cache', 'abcdef'],
  ['s3://bob:§@bucket', 'ab/cd+ef12'],
  ['curl -u §: https://a.example', key('')],
  ['curl -b "§" https://a.example', 'sid=1; b=2'],
  ['curl -u "bob:§" https://a.example', 'two words'],
  ["ALTER USER bob PASSWORD '§'", "it''s"],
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
  'curl -fsSLu bob:§ https://a.example',
  'curl --proxy-user bob:§ x',
  'curl -u "bob:§" x',
  'curl -X POST \\\n -u bob:§ x',
  "curl -H 'Accept: a; b' -u bob:§ x",
  'curl -H "X-Key: §" x',
  'curl -H "Authorization:  Splunk  §" x',
  'Authorization: AWS4-HMAC-SHA256 Credential=$ID, Signature=§',
  '{"Authorization":["Basic §"]}',
  '{"X-Api-Key":["§"]}',
  '{"name":"Authorization","value":"Basic §"}',
  '{"key":"db.password","value":{"stringValue":"§"}}',
  '{"password":   "§"}',
  "'password' => '§'",
  'password  := "§"',
  '<password>§</password>',
  '{"SecretString":"§","dbPass":"§"}',
  'SECRET_KEY_BASE=§ DB_PASSWORD_PROD=§ GH_PAT=§',
  'STRIPE_KEY = "§"',
  'ENV DB_PASSWORD §',
  'keytool -storepass § -list',
  'mongosh -u bob -p § db',
  'mysql -e "a;b" -p§',
  'sqlcmd -U sa -P §',
  'sqlplus bob/§@db',
  'smbclient -U bob%§ //h/s',
  'helm registry login -u bob -p § r',
  "echo 'bob:§' | chpasswd",
  'echo § | sudo -S ls',
  'echo "§" | docker login --password-stdin',
  'npm config set //r.example/:_authToken §',
  'machine h.example login bob password §',
  'bob:§@tcp(db:3306)/shop',
  'https%3A%2F%2Fbob%3A§%40h.example',
  '“https://bob:§…”',
  'https://h.example/x?a=1&amp;sig=§',
  'https://h.example/x?user[password]=§',
  "CREATE ROLE a PASSWORD E'§'",
  "CREATE USER a IDENTIFIED WITH native BY '§'",
  "UPDATE u SET password = crypt('§', gen_salt('bf'))",
  "INSERT INTO u (name, password, n) VALUES ('it''s, (a)', '§', 'b'), (f(1, 2), '§', 'c')",
])('each secret in %j is found, and nothing else', (text) => {
  const secret = 'Made7up9Value';
  const spans = credentialsIn(text.replaceAll('§', secret));
  expect(found(text.replaceAll('§', secret))).toEqual([secret]);
  expect(new Set(spans.map(({ start }) => start)).size).toBe(text.split('§').length - 1);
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
  'curl https://a.example && docker run -u 1000:1000 app',
  'curl -s https://a.example | sort -u a:b',
  'curl -u "$USER:$PASS" -b cookies.txt https://a.example',
  'mysql -P3306 -p shop; unzip -p a.zip b',
  'docker login --password-stdin < file',
  'PASSWORD_FILE=pw.txt secret_id=db1 SORT_KEY: name',
  'http://localhost:$PORT/@vite/client http://[::1]:80/a@b',
  '“https://a.example:8443…”',
  'X-Idempotency-Key: pay-2101',
  '{"password": "", "user": "bob", "tokens": ["a", "b"]}',
  "INSERT INTO u (name, note) VALUES ('a', 'b')",
  'git config user.name bob',
  'vault login -method=oidc',
])('%j holds no secret', (text) => expect(found(text)).toEqual([]));

test.each([
  'curl -u "',
  '://a:',
  'password>',
  'password={',
  '(password) values (',
  'authorization: digest ',
  '-',
])('a megabyte of %j is searched in linear time', (unit) => {
  const start = performance.now();
  credentialsIn(`curl password values @ ${unit.repeat(1e6 / unit.length)}`);
  expect(performance.now() - start).toBeLessThan(10_000);
});
