/** Log text as an SQL value. A NUL would end the statement, so it is spelled as a call. */
export function literal(text: string): string {
  const pieces = text.split('\0').map((piece) => `'${piece.replaceAll("'", "''")}'`);
  return pieces.length === 1 ? pieces[0] : `concat(${pieces.join(', chr(0), ')})`;
}

export function listLiteral(items: readonly string[]): string {
  return `[${items.map(literal).join(', ')}]`;
}
