const DRY_RUN = /\s--dry-?run(?!=(?:none|false))/;
const AWS_COMMAND = /\baws\s+(?:--\S+\s+\S+\s+){0,4}[a-z\d-]+\s+([a-z]+(?:-[a-z\d]+)+)/;
const S3_DOWNLOAD = /\bs3\s+(?:cp|sync|mv)\s+["']?s3:\/\/(?!.*?s3:\/\/)/;
const S3_FOLDER = /s3:\/\/([^\s"';]+)/g;

/** The usual kinds of Kubernetes object, by each name that kubectl takes. */
const KINDS = new Map(
  `pods:po deployments:deploy services:svc configmaps:cm secrets statefulsets:sts daemonsets:ds replicasets:rs jobs
   cronjobs:cj namespaces:ns nodes:no serviceaccounts:sa persistentvolumeclaims:pvc persistentvolumes:pv`
    .split(/\s+/)
    .flatMap((entry) => {
      const [kind, short = kind] = entry.split(':');
      return [kind, kind.slice(0, -1), short].map((name) => [name, kind] as const);
    }),
);
const KUBECTL_KIND =
  /\bkubectl\b.{0,200}?\s(?:get|describe|create|delete|patch|edit|scale|label|annotate)\s+([a-z]+)[ /]/;

export interface Request {
  readonly component: string;
  readonly operation: string;
  /** The parts of its target. */
  readonly parts: readonly string[];
  readonly isWrite: boolean;
}

/** Whether a command of `aws` or `kubectl` names the request's target, and yet asks for something else. */
export function asksOtherwise(text: string, { component, operation, parts, isWrite }: Request): boolean {
  if (isWrite && DRY_RUN.test(text)) return true;
  if (component === 'kubernetes') {
    const kind = KINDS.get(KUBECTL_KIND.exec(text)?.[1] ?? '');
    return kind !== undefined && !parts.includes(kind);
  }
  if (operation === 'PutObject' && S3_DOWNLOAD.test(text)) return true;
  const command = isWrite ? AWS_COMMAND.exec(text)?.[1].split('-') : undefined;
  // Some operations end in the date of their API.
  const name = operation.replace(/\d{4}[\d_v]*$/, '').toLowerCase();
  // The names of S3's operations differ from its commands'.
  return (
    !!command && !component.startsWith('s3.') && name.startsWith(command[0]) && name !== command.join('')
  );
}

/** Whether a command of `aws s3` acts on a whole folder that holds `path`, which starts with its bucket. */
export function coversFolderOf(text: string, path: string): boolean {
  if (!/\s(?:--recursive|--force|sync)\b/.test(text)) return false;
  return [...text.matchAll(S3_FOLDER)].some(([, folder]) => path.startsWith(folder.replace(/\/?$/, '/')));
}
