/** The feature's parts, loaded as one piece. */
export { AnnotationHost } from './AnnotationHost';
export { BulkDisposition } from './BulkDisposition';
export { EventSection, LinkActions } from './LinkJudging';
export { annotateSelection, starSelection } from './selection';
export { ChainActions, ChainNotes, FindingActions, RowBadges } from './slots';
