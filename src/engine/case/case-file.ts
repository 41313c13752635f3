import { type Bytes, decodeUtf8, type Handle } from '../ingest/bytes';
import type { Evidence } from '../ingest/evidence';
import type { SpoolingHost } from '../ingest/unpack';
import { crc32, extract, listZip, type Member, startOf, zipOf } from '../ingest/zip';
import { formatBytes, InputError, LIMITS } from '../model/limits';
import { quote } from '../model/text';
import { VERSION } from '../version';
import { type Exhibit, readManifest } from './manifest';
import { type HeldExhibit, manifestOf, type WholeCase } from './saved';

const MANIFEST = 'tracebind-case.json';
const MOST_MANIFEST_BYTES = 256 * 1024 * 1024;
const NAME_IN_HEADER = 30;

/** By hash, since a file's name is anybody's text: no member can unpack outside its folder, or onto another. */
const pathOf = ({ sha256 }: Exhibit): string => `evidence/${sha256}`;

/** The files of a case in the order in which they came, once all are hashed. */
export async function exhibitsOf(evidence: Evidence): Promise<HeldExhibit[]> {
  while (evidence.table.sources.some(({ sha256 }) => !sha256)) await evidence.hash();
  return evidence.table.sources
    .toSorted((a, b) => a.id - b.id)
    .map(({ id, name, size, sha256 = '' }) => ({ name, size, sha256, handle: evidence.file(id).original }));
}

/** Gives the first sources of a case the hashes that were checked as its file was opened, so that none is hashed twice. */
export function adoptHashes({ table }: Evidence, verified: readonly Exhibit[]): void {
  for (const source of table.sources) {
    const exhibit = verified.at(source.id - 1);
    if (exhibit?.name === source.name && exhibit.size === source.size) source.sha256 ??= exhibit.sha256;
  }
}

/** `at` is the time of the export, in ISO 8601. */
export function writeCaseFile({ work, evidence }: WholeCase, at: string): Promise<Blob> {
  const manifest = { ...manifestOf(work, evidence), exported: { at, by: `tracebind ${VERSION}` } };
  const files = new Map(evidence.map((exhibit) => [pathOf(exhibit), exhibit.handle as Blob]));
  return zipOf([[MANIFEST, new Blob([JSON.stringify(manifest, null, 2)])], ...files], at);
}

/** A zip with a manifest. One that is cut off is still known by its first member. */
export async function isCaseFile(file: Bytes): Promise<boolean> {
  const head = String.fromCharCode(...(await file.read(0, NAME_IN_HEADER + MANIFEST.length)));
  if (!head.startsWith('PK\x03\x04')) return false;
  if (head.endsWith(MANIFEST)) return true;
  return listZip(file).then(
    (members) => members.has(MANIFEST),
    () => false,
  );
}

async function unpacked(file: Bytes, member: Member, most: number): Promise<Blob> {
  if (member.size > most)
    throw new InputError(`a file in the case is over the limit of ${formatBytes(most)}`);
  const parts: Blob[] = [];
  await extract(file, member, (bytes) => parts.push(new Blob([bytes as Uint8Array<ArrayBuffer>])));
  return new Blob(parts);
}

async function handleOf(whole: Handle, member: Member, host: SpoolingHost): Promise<Handle> {
  const file = host.open(whole);
  if (member.isStored && whole instanceof Blob) {
    const start = await startOf(file, member);
    return whole.slice(start, start + member.size);
  }
  const spool = member.size <= LIMITS.fileBytes ? host.spool?.() : undefined;
  if (!spool) return unpacked(file, member, LIMITS.decompressedBytes);
  await extract(file, member, spool.append);
  return spool.close();
}

async function manifestIn(file: Bytes, member: Member | undefined): Promise<unknown> {
  if (!member) throw new Error('its manifest is missing');
  const bytes = new Uint8Array(await (await unpacked(file, member, MOST_MANIFEST_BYTES)).arrayBuffer());
  if ((await crc32([bytes])) !== member.crc) throw new Error('its manifest fails its checksum');
  return JSON.parse(decodeUtf8(bytes) ?? '');
}

/** Opens a case file, and checks every file of evidence against its hash. Throws unless all of it is sound. */
export async function readCaseFile(
  whole: Handle,
  host: SpoolingHost,
  onFile: (exhibit: Exhibit) => void = () => {},
): Promise<WholeCase> {
  try {
    const members = await listZip(host.open(whole));
    const { evidence: listed, ...work } = readManifest(
      await manifestIn(host.open(whole), members.get(MANIFEST)),
    );
    const evidence: HeldExhibit[] = [];
    for (const exhibit of listed) {
      onFile(exhibit);
      const member = members.get(pathOf(exhibit));
      if (!member) throw new Error(`${quote(exhibit.name)} is missing from it`);
      const handle = await handleOf(whole, member, host);
      if (handle.size !== exhibit.size || (await host.sha256(handle)) !== exhibit.sha256)
        throw new Error(`${quote(exhibit.name)} does not match its SHA-256`);
      evidence.push({ ...exhibit, handle });
    }
    return { work, evidence };
  } catch (error) {
    if (error instanceof InputError) throw error;
    const cause = error instanceof RangeError ? 'a part of it is missing' : (error as Error).message;
    throw new InputError(`the case file is damaged, altered or cut off: ${cause}`);
  }
}
