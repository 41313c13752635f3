import type { ComponentType } from 'react';
import type { Input } from '../../engine/ingest/bytes';
import type { Source } from '../../engine/model/source';
import type { ChainDetail, EventDetail, LinkDetail } from '../../engine/views/chain';
import type { Finding } from '../../engine/views/claims';
import type { ChainRow } from '../../engine/views/list';
import type { Summary } from '../../engine/views/summary';

export interface Panel {
  readonly id: string;
  readonly title: string;
  /** Lower comes first. */
  readonly order: number;
  readonly Component: ComponentType;
  /** Whether its tab is shown for this case. */
  readonly isShown?: (summary: Summary) => boolean;
  /** A count or a word beside its title. */
  readonly badge?: (summary: Summary) => string | undefined;
  /** Whether a freshly opened case should start here. The first panel that says so wins. */
  readonly opensFirst?: (summary: Summary) => boolean;
}

/** An entry of the command palette and, with a `key`, a shortcut that works unless the analyst is typing. */
export interface Command {
  readonly title: string;
  /** As `KeyboardEvent.key` has it, or with a prefix for Ctrl and Cmd: `Mod+z`, `Mod+Shift+z`. */
  readonly key?: string;
  /** Set if it also makes sense with no case open, or on a feature's own screen. */
  readonly anywhere?: boolean;
  run(): void;
}

/** The places where a feature can put a component, and what each hands it. */
export interface SlotProps {
  /** Always mounted. For dialogs and for work that goes on unseen. */
  background: object;
  /** In the header of an open case: after the logo, and among the actions on the right. */
  caseTitle: object;
  headerActions: object;
  /** On the start screen: under the drop zone, and as a section above the samples. */
  startOptions: object;
  startSection: object;
  /** Across the workbench, under the header. */
  strip: object;
  /** Beside the count above the chain list. */
  listActions: object;
  rowBadges: { row: ChainRow };
  chainActions: { chain: ChainDetail };
  /** Under the matrix, in a padded column. */
  chainSection: { chain: ChainDetail };
  findingActions: { chain: ChainDetail; finding: Finding };
  eventSection: { event: EventDetail };
  linkActions: { event: EventDetail; link: LinkDetail };
  sourceActions: { source: Source };
}

/** What `features/<name>/feature.ts` exports by default. */
export interface Feature {
  /** Tabs in the middle of the workbench. */
  readonly tabs?: readonly Panel[];
  /** Tabs of the drawer at the bottom. */
  readonly drawers?: readonly Panel[];
  /** Take the whole window under the header, and need no case. */
  readonly screens?: readonly Panel[];
  readonly slots?: { readonly [Name in keyof SlotProps]?: ComponentType<SlotProps[Name]> };
  /** Loads, while the analyst looks for the files, what the first view of a case would wait for. */
  readonly warm?: () => Promise<unknown>;
  readonly commands?: readonly Command[];
  /** Is offered the dropped files before they are read as logs, and returns those that are not its own. */
  readonly intercept?: (inputs: readonly Input[]) => Promise<readonly Input[]>;
}
