/** One step of the dotted paths that lead from a wrapper to its records. */
export class PathNode {
  readonly children: PathNode[] = [];
  private readonly bytes: Uint8Array;

  constructor(
    readonly key: string,
    readonly path: string,
  ) {
    this.bytes = new TextEncoder().encode(key);
  }

  /** Tests whether a range of `bytes` spells the key of a child. */
  matcher(bytes: Uint8Array): ((start: number, end: number) => boolean) | undefined {
    if (this.children.length === 0) return undefined;
    return (start, end) =>
      this.children.some(
        (child) =>
          child.bytes.length === end - start && child.bytes.every((byte, at) => byte === bytes[start + at]),
      );
  }
}

export function pathTree(paths: readonly string[]): PathNode {
  const root = new PathNode('', '');
  for (const path of paths) {
    let node = root;
    for (const key of path.split('.')) {
      let child = node.children.find((child) => child.key === key);
      if (!child) {
        child = new PathNode(key, node === root ? key : `${node.path}.${key}`);
        node.children.push(child);
      }
      node = child;
    }
  }
  return root;
}
