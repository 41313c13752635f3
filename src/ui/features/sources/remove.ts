import { marksOf, withMarks } from '../../../engine/case/marks';
import { removeSource } from '../../state/case';
import { reviseCasework, useCasework } from '../../state/casework';
import { annotationService } from '../annotations/store';

/** Removes a file. What was said of its events must not pass to the lines of another file with its name. */
export async function removeFile(sourceId: number): Promise<void> {
  const { work, past, future } = useCasework.getState();
  const marks = new Set(marksOf(work));
  for (const step of [...past, ...future]) for (const mark of marksOf(step.work)) marks.add(mark);
  const before = [...marks];
  const after = await annotationService.unpin(sourceId, before);
  await removeSource(sourceId);
  const replaced = new Map(after.map(([index, mark]) => [before[index], mark]));
  if (replaced.size > 0) reviseCasework((version) => withMarks(version, replaced));
}
