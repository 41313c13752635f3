const MEMBER = /^\s+(?:["\d-]|[[{]$|[\]}],?$|(?:\{\}|\[\]|true|false|null),?$)/;

/** Makes a test, to be asked of every line in turn, for the further lines of an object that is printed indented. */
export function indentedJson(): (line: string) => boolean {
  let isOpen = false;
  return (line) => {
    const continues = isOpen && (line.startsWith('}') || MEMBER.test(line));
    isOpen = continues ? !line.startsWith('}') : line.endsWith('{');
    return continues;
  };
}

export function joinIndented(lines: readonly string[]): string[] {
  const continues = indentedJson();
  const records: string[] = [];
  for (const line of lines) {
    if (continues(line)) records[records.length - 1] += `\n${line}`;
    else records.push(line);
  }
  return records;
}
