import {
  DELETE,
  EXECUTE,
  FETCH,
  graver,
  type Nature,
  natureOfMethod,
  natureOfName,
  natureOfSql,
  natureTable,
  READ,
  SEND,
  WRITE,
} from './nature';
import { simpleCommands, wrappedScript } from './shell-words';

const PROGRAMS = natureTable(
  [
    READ,
    `ls cat head tail wc grep egrep fgrep rg ag fd pwd cd echo printf which type whoami id date uname hostname stat
     file du df tree diff cmp sort uniq cut tr nl od xxd hexdump base64 jq awk less more ps printenv basename dirname
     realpath readlink test [ [[ true false sleep export set exit read for case fi done esac } sha256sum shasum md5sum
     strings lsof dir get-content get-childitem get-location select-string test-path`,
  ],
  [
    WRITE,
    `cp mv mkdir touch tee ln chmod chown install patch apply_patch dd tar zip unzip gzip crontab set-content
     add-content out-file new-item copy-item move-item`,
  ],
  [DELETE, 'rm rmdir unlink shred truncate del rd remove-item dropdb'],
  [FETCH, 'dig nslookup host ping'],
  [SEND, 'scp sftp ftp ssh nc ncat netcat socat telnet mail sendmail'],
);
const GIT = natureTable(
  [READ, 'status log diff show blame grep ls-files ls-tree rev-parse rev-list describe shortlog cat-file'],
  [DELETE, 'clean rm'],
  [FETCH, 'fetch ls-remote'],
  [SEND, 'push pull clone'],
);

/** Words that stand before the program that does the work. */
const PREFIX =
  /^(?:sudo|doas|env|time|timeout|nohup|nice|command|exec|xargs|if|then|elif|else|while|until|do|[!{]|\w+=.*|-.*|\d+[smh]?)$/s;
const SENDS_BODY = /^(?:-[a-zA-Z]*[dFT]|-[dFT].+|--(?:data|form|json|upload-file|post-|body).*)$/s;
const MOST_NESTING = 8;

function webClient(args: readonly string[]): Nature {
  const method = /(?:^| )(?:-[a-z]*X ?|--request[ =]|--method[ =]|-Method )([A-Za-z]+)/.exec(args.join(' '));
  if (method) return natureOfMethod(method[1]);
  return args.some((word) => SENDS_BODY.test(word) || /^(?:POST|PUT|PATCH)$/.test(word)) ? SEND : FETCH;
}

function git(args: readonly string[]): Nature {
  const at = args.findIndex((word, index) => word[0] !== '-' && !/^-[cC]$/.test(args[index - 1] ?? ''));
  const rest = args.slice(at + 1);
  if (at < 0) return READ;
  if (rest.includes('--hard')) return DELETE;
  if (/^(?:branch|tag|push)$/.test(args[at]) && rest.some((word) => /^(?:-[dD]|--delete)$/.test(word)))
    return DELETE;
  if (/^(?:branch|tag|remote)$/.test(args[at]) && rest.every((word) => word[0] === '-')) return READ;
  return GIT.get(args[at]) ?? WRITE;
}

/** A client of a remote service, whose sub-command is a verb: `gh issue view`, `aws s3 rm`. */
function serviceClient(args: readonly string[]): Nature {
  if (args[0] === 'api')
    return args.some((word) => /^(?:-f|--field|--raw-field|--input)$/.test(word)) ? SEND : webClient(args);
  const verbs = args.filter((word) => word[0] !== '-').slice(0, 4);
  if (verbs.some((word) => /^(?:cp|sync|comment)$/.test(word))) return SEND;
  const nature = verbs.map(natureOfName).find(({ access }) => access) ?? EXECUTE;
  return nature === READ ? FETCH : nature === WRITE ? SEND : nature;
}

function natureOfProgram(words: readonly string[], depth: number): Nature {
  const start = words.findIndex((word) => !PREFIX.test(word));
  if (start < 0) return READ;
  const program = words[start].slice(words[start].lastIndexOf('/') + 1).toLowerCase();
  const known = PROGRAMS.get(program);
  if (known) return known;
  const args = words.slice(start + 1);
  switch (program) {
    case 'git':
      return git(args);
    case 'sed':
      return args.some((word) => /^(?:-[a-zA-Z]*i|--in-place)/.test(word)) ? WRITE : READ;
    case 'find': {
      const action = args.findIndex((word) => /^-(?:exec|ok)/.test(word));
      if (args.includes('-delete')) return DELETE;
      return action < 0 || depth > MOST_NESTING ? READ : natureOfProgram(args.slice(action + 1), depth + 1);
    }
    case 'curl':
    case 'wget':
    case 'http':
    case 'invoke-webrequest':
    case 'invoke-restmethod':
      return webClient(args);
    case 'rsync':
      return args.some((word) => /^[^/-]+:/.test(word)) ? SEND : WRITE;
    case 'gh':
    case 'glab':
    case 'aws':
    case 'az':
    case 'gcloud':
    case 'gsutil':
    case 'kubectl':
    case 'terraform':
      return serviceClient(args);
    case 'psql':
    case 'mysql':
    case 'sqlite3':
      return args.map(natureOfSql).find(Boolean) ?? EXECUTE;
  }
  if (args.length === 1 && /^--(?:version|help)$/.test(args[0])) return READ;
  if (/^(?:publish|push|upload)$/.test(args[0] ?? '')) return SEND;
  const script = depth > MOST_NESTING ? undefined : wrappedScript(words.slice(start));
  return script === undefined ? EXECUTE : natureOfCommand(script, depth + 1);
}

/** The gravest thing that any program of a command line asks for. */
export function natureOfCommand(line: string, depth = 0): Nature {
  // A substitution inside double quotes runs a program that the split does not reach.
  let nature = line.includes('"') && /"[^"$]*\$\((?!cat )/.test(line) ? EXECUTE : READ;
  for (const { words, writesFile } of simpleCommands(line)) {
    nature = graver(nature, natureOfProgram(words, depth));
    if (writesFile) nature = graver(nature, WRITE);
  }
  return nature;
}
