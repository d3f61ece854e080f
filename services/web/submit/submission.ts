import { parseDocument } from 'yaml';
import type { Client } from '../../contract/client.ts';
import { endpoints } from '../../contract/endpoints.ts';
import type { RunOptions, Submission } from '../../contract/resources.ts';

export interface Draft {
  spec: string;
  archive?: File;
  /** Those of the run that the draft began with. An archive replaces them. */
  sources?: Pick<RunOptions, 'source' | 'paths'>;
  options: RunOptions;
}

/** Previewing and then running sends an archive once. */
const uploads = new WeakMap<File, { project: string; digest: string }>();

export async function toSubmission(client: Client, { spec, archive, sources, options }: Draft): Promise<Submission> {
  const project = parseDocument(spec, { schema: 'failsafe' }).get('name');
  // With no name there is no project to upload to, and the server says what is wrong with the matrix.
  if (!archive || typeof project !== 'string') return { spec, options: { ...options, ...sources } };
  if (uploads.get(archive)?.project !== project) {
    const { digest } = await client.call(endpoints.uploadSource, { query: { project }, body: archive });
    uploads.set(archive, { project, digest });
  }
  return { spec, options: { ...options, source: uploads.get(archive)?.digest } };
}
