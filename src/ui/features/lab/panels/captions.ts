import { clip, visible } from '../../../../engine/model/text';
import { parseTime } from '../../../../engine/model/time';
import type { Profile } from '../../../../engine/model/words';
import type { PanelNode } from '../../../../lab/panels';

export interface Caption {
  /** The field that is shown. */
  readonly name: string;
  readonly value: string;
  /** For a small node. */
  readonly brief: string;
}

const MOST = 23;
const BRIEF = 7;

/** Ids and paths often share their start, so it is the end that is kept. */
const tail = (text: string, length: number): string =>
  text.length > length ? `…${text.slice(1 - length)}` : text;

export function valueText(value: unknown): string {
  if (Array.isArray(value) && value.every((item) => typeof item === 'string')) return value.join(' ');
  return typeof value === 'string' ? value : JSON.stringify(value);
}

export function fieldLabel(field: string): string {
  return field === 'timestamp' ? 'time' : field.replaceAll('_', ' ');
}

function caption({ event }: PanelNode, field: string): Caption {
  const name = fieldLabel(field.replace(/^(memory|delegation)_(?=digest|expires|depth)/, ''));
  if (event[field] === undefined) return { name, value: 'not recorded', brief: 'none' };
  const text = visible(clip(valueText(event[field]), 2000));
  const time = /^timestamp$|_at$/.test(field) && parseTime(text);
  if (time) {
    const value = new Date(time.ms).toISOString().slice(11, 23);
    return { name, value, brief: value.slice(5, 11) };
  }
  if (field.endsWith('origin')) return { name, value: text, brief: clip(text.split('_')[0], BRIEF) };
  if (field.endsWith('_id')) return { name, value: tail(text, 5), brief: tail(text, 5) };
  if (field.includes('digest'))
    return { name, value: clip(text, 16), brief: clip(text.replace(/^.*:/, ''), 5) };
  return { name, value: tail(text, MOST), brief: field === 'target' ? tail(text, 5) : clip(text, BRIEF) };
}

/** What a profile reads on an event: the key that it links by or, for P3, the value that it compares. */
export function captionOf(node: PanelNode, profile: Profile, atIssue = 'target'): Caption {
  const { event, stage } = node;
  if (profile === 'p0') return caption(node, 'timestamp');
  if (profile === 'p1') return caption(node, 'trace_id');
  if (profile === 'p2') {
    const span = caption(node, 'span_id');
    if (stage === 'prompt') return span;
    if (!event.parent_id) return caption(node, 'action_id');
    return { ...span, name: 'parent → span', value: `${caption(node, 'parent_id').brief} → ${span.brief}` };
  }
  if (atIssue !== 'event_id' && event[atIssue] !== undefined) return caption(node, atIssue);
  if (atIssue === 'expires_at' && stage === 'tool') return caption(node, 'timestamp');
  return caption(node, stage === 'prompt' ? 'origin' : event.target === undefined ? 'operation' : 'target');
}

/** What an effect did. Every profile sees this. */
export function effectKind({ event }: PanelNode): string {
  return event.result && event.result !== 'applied' ? event.result : (event.access ?? 'write');
}
