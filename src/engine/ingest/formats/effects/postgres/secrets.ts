/** A role's password, a user mapping's secret, and the password in a connection string or URL. */
const SECRET =
  /(\b(?:password|secret\w*)\s*(?:=\s*)?)(?:e?'(?:[^'\\]|''|\\.)*'|\$(\w*)\$.*?(?:\$\2\$|$))|(\bpassword=)[^\s']+|(:\/\/[^\s:/@']+:)(?:(?!:\/\/)[^\s@'])+(?=@)/gis;

export function withoutSecrets(sql: string): string {
  if (!/password|secret|:\/\//i.test(sql)) return sql;
  return sql.replace(SECRET, (_all, quoted, _tag, pair, url) =>
    quoted ? `${quoted}'…'` : `${pair ?? url}…`,
  );
}
