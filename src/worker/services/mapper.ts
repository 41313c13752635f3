import { detectFormat } from '../../engine/ingest/detect';
import { checkZone } from '../../engine/ingest/formats/mapped/dates';
import { MAPPED_PREFIX } from '../../engine/ingest/formats/mapped/ids';
import { type Preview, previewMapping } from '../../engine/ingest/formats/mapped/preview';
import { readHead, type Sample, sampleOf } from '../../engine/ingest/formats/mapped/sample';
import { type Mapping, parseMapping } from '../../engine/ingest/formats/mapped/schema';
import { SHIPPED_MAPPINGS } from '../../engine/ingest/formats/mapped/shipped';
import { nameFor, suggestMapping } from '../../engine/ingest/formats/mapped/suggest';
import type { Head } from '../../engine/ingest/head';
import { allFormats } from '../../engine/ingest/registry';
import type { Unpacked } from '../../engine/ingest/unpack';
import type { Workspace } from '../../engine/workspace';

/** The case's mappings after a change, and the sources that must be read again for it. */
export interface MappingChange {
  readonly mappings: string[];
  readonly sourceIds: number[];
}

/** Suggests, previews and plans field mappings. It changes nothing itself. */
export default class MapperService {
  private readonly heads = new WeakMap<Unpacked, Head>();

  constructor(private readonly workspace: Workspace) {}

  /** The mapping that reads the source now, or a suggestion. */
  async start(sourceId: number): Promise<{ mapping: Mapping; isInUse: boolean }> {
    const { table, options } = this.workspace.evidence;
    const { format, name: file = '' } = table.sources.find(({ id }) => id === sourceId) ?? {};
    const own = (options.mappings ?? []).map(parseMapping);
    const inUse = own.find(({ name }) => MAPPED_PREFIX + name === format);
    if (inUse) return { mapping: inUse, isInUse: true };
    let name = nameFor(file);
    for (let count = 2; own.some((other) => other.name === name); count++) name = `${nameFor(file)}-${count}`;
    const shipped = SHIPPED_MAPPINGS.find(({ name }) => name === format);
    const mapping = shipped ? { ...shipped, name } : suggestMapping(await this.head(sourceId), name);
    return { mapping, isInUse: false };
  }

  /** Throws if the text is not a valid mapping. */
  parse(text: string): Mapping {
    return parseMapping(text);
  }

  /** Throws if it is not a zone. */
  checkZone(zone: string): void {
    checkZone(zone);
  }

  async sample(sourceId: number, layout: Sample['layout']): Promise<Sample> {
    return sampleOf(await this.head(sourceId), layout);
  }

  async preview(sourceId: number, text: string): Promise<Preview> {
    const { zone } = this.workspace.evidence.options;
    return previewMapping(await this.head(sourceId), parseMapping(text), zone);
  }

  /** Plans to add a mapping in place of any of its name, and to drop the one named `without`. */
  async plan(text: string | undefined, without?: string): Promise<MappingChange> {
    const { evidence } = this.workspace;
    const names = [text && parseMapping(text).name, without];
    const kept = (evidence.options.mappings ?? []).filter(
      (other) => !names.includes(parseMapping(other).name),
    );
    const mappings = text ? [text, ...kept] : kept;
    const formats = allFormats({ ...evidence.options, mappings });
    const sourceIds: number[] = [];
    for (const { id, format } of evidence.table.sources) {
      const next = await detectFormat(evidence.content(id), formats).catch(() => ({ id: 'unknown' }));
      if (next.id !== format || format === MAPPED_PREFIX + names[0]) sourceIds.push(id);
    }
    return { mappings, sourceIds };
  }

  private async head(sourceId: number): Promise<Head> {
    const { evidence } = this.workspace;
    const file = evidence.file(sourceId);
    const head = this.heads.get(file) ?? (await readHead(evidence.content(sourceId)));
    this.heads.set(file, head);
    return head;
  }
}
