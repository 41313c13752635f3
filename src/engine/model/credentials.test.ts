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
  ['{"auth":{"client_token":"§"}}', 'plain', '{"ClientToken":"run-1","clientToken":"run-2"}'],
  ['client_token=§', 'abc123', 'aws ec2 run-instances --client-token run-1'],
  ['{"vaultClientToken":"§"}', 'plain', '{"client_token_ttl":"1h"}'],
  ['X-Client-Token: §', 'plain', 'X-Client-Name: plain'],
  ['{"ClientToken":"§"}', key('s.'), 's.replaceAllMatchingLetter'],
  ['§', key('hvb.'), 'hvb.example'],
  ['role_id=web secret_id=§', '841771dc-11c9-bbc7-bcac-6a3945a69cd9', 'secret_id=prod/db'],

  ['https://a.example/x?key=§', 'abc123', 'https://a.example/x?key=title'],
  ['https://a.example/x?a=1&key=§&b=2', '9f3c2a71', 'https://a.example/x?key=PROJ-1234&b=2'],
  ['https://a.example/x?key=§#top', 'live_9f3c2', 'https://a.example/x?key=user_42#top'],
  ['https://a.example/x?key=§', 'XkQpLmZrTw', 'https://a.example/x?key=createdByUserId'],
  ['https://a.example/x?key=§', 'aB3d/x9Q+z==', 'https://a.example/x?key=users/3f9a2b/photo'],
  ['https://a.example/x?key=§', 'aB3dE%2Bz', 'https://a.example/x?key=my%20notes'],
  ['Get https://a.example/x?key=§.', 'k3y9ab', 'Get https://a.example/x?key=2024q3.pdf.'],
  ['https://a.example/x?app_key=§', 'abc123', 'https://a.example/x?sort_key=abc123&code=SAVE20'],
  ['curl -d "key=§" x', 'abc123', 'curl -d "key=title" x'],

  ['curl -u §: x', 'abc123', 'curl -u bob: x'],
  ['curl -u "§:" x', 'k3y', 'curl --negotiate -u : x'],
  ['curl --user=§ x', '9f3c2a71', 'curl --user=deploy01 x'],
  ['curl -u §: x', 'sk_test_abc', 'curl -u bob@example.org x'],
  ['curl -u §:$EMPTY x', '9f3c2a71', 'curl -u deploy01:$PASS x'],
  ['http -a §: x', 'abc123', 'http -a bob x'],
  ['https://§:@a.example', 'abc123', 'ftp://anonymous:@a.example'],
  ['https://§@a.example', '9f3c2a71', 'ssh://ec2-user@a.example ssh://deploy01@a.example'],

  ['https://user:§@host', '8080abc', 'https://host:8080/abc'],
  ['https://user:§@host', '8080', 'https://user@host:8080'],
  ['https://j.doe:§@host/x', '8080#abc', 'https://host:8080#/users/bob@example.org'],
  ['https://user:§@host', '8080?abc', 'https://host:8080?to=bob@example.org'],
  ['https://user:§@host', '8080/abc', 'http://localhost:8080/bob@example.org'],
  ['https://user:§@10.0.0.1/x', '80/a@b', 'http://npm:4873/react@18.2.0 http://web:5173/@vite/client'],
  ['postgres://bob:§@db:5432/x', '12/a/b', 'postgres://db:5432/shop?user=bob@server'],
  ['https://j.doe:§@host', '99999/a/b', 'http://api:8080/users/bob@example.org'],
  ['https://user:§@host', 'a/b!', 'oci://registry:5000/app@sha256:9f3c'],
])('%j hides %j, and its twin %j stays readable', (text, secret, twin) => {
  expect(found(text.replace('§', () => secret))).toContain(secret);
  expect(found(text.replace('§', () => secret)).filter((other) => !secret.includes(other))).toEqual([]);
  expect(found(twin)).toEqual([]);
});

test('a key that stands for the user is found beside a fixed password', () => {
  expect(found('curl -u abc123:X x')).toContain('abc123');
  expect(found('curl -u 9f3c2a71:api_token x')).toContain('9f3c2a71');
  expect(found('curl -u deploy01:hunter2 x')).toEqual(['hunter2']);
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
