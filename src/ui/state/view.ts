import { create } from 'zustand';
import type { SourceRef } from '../../engine/model/source';
import type { Profile } from '../../engine/model/words';
import type { ChainFilter } from '../../engine/views/filter';

/** What is on screen. Every view shares it, and Back and Forward restore it. */
export interface View {
  /** A feature's full screen, such as the lab, in place of the workbench. */
  readonly screen?: string;
  readonly tab: string;
  readonly drawer?: string;
  readonly profile: Profile;
  /** The key of an event in the selected chain, which finds the same action under every profile. */
  readonly chain?: string;
  /** The key of the event in the inspector. */
  readonly event?: string;
  /** The record in the inspector, where it is not the event's own or there is no event. */
  readonly record?: SourceRef;
  readonly filter: ChainFilter;
  /** A feature's own part of the URL. Opaque ids only, never a value from a log. */
  readonly params: Readonly<Record<string, string | undefined>>;
}

export const BLANK_VIEW: View = {
  screen: undefined,
  tab: 'graph',
  drawer: undefined,
  profile: 'auto',
  chain: undefined,
  event: undefined,
  record: undefined,
  filter: {},
  params: {},
};

export const useView = create<View>(() => BLANK_VIEW);

export function setView(changes: Partial<View>): void {
  useView.setState(changes);
}

export function setFilter(changes: ChainFilter): void {
  setView({ filter: { ...useView.getState().filter, ...changes } });
}

export function setParams(changes: View['params']): void {
  setView({ params: { ...useView.getState().params, ...changes } });
}

/** Selects the chain that holds an event, and stays in the current view. */
export function selectChain(key: string | undefined): void {
  setView({ chain: key, event: undefined, record: undefined });
}

/** Selects a chain and brings up its graph and matrix. */
export function openChain(key: string): void {
  setView({ screen: undefined, tab: 'graph', chain: key, event: undefined, record: undefined });
}

/** Opens the inspector on an event, a raw record, or one record of an event. */
export function inspect(event: string | undefined, record?: SourceRef): void {
  setView({ event, record });
}
