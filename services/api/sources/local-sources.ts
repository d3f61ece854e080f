import { posix } from 'node:path';
import { InputError } from '../../../matrix/input-error.ts';
import { type Plan, sourcesOf } from '../../../matrix/plan/plan.ts';
import { isRemote, sourceName } from '../../../matrix/spec/source.ts';
import { unknownChoice } from '../../../matrix/spec/suggest.ts';
import type { SourcePin } from '../../../matrix/tasks/pins.ts';
import { folderEntries } from '../../contract/folder-entries.ts';
import type { RunOptions } from '../../contract/resources.ts';
import { sourceTar } from '../../contract/source-tar.ts';
import { type Library, recipeFolder } from '../library.ts';
import type { Files } from '../record/files.ts';
import { storeWithin } from './archive.ts';

/** Pins the sources that need no download, by name. A path is never read on the server: it must have been uploaded. */
export class LocalSources {
  constructor(
    private readonly files: Files,
    private readonly library: Library,
  ) {}

  /** For a plan, `lenient` takes digests on trust and passes over paths that have none. */
  async pin(plan: Plan, options: RunOptions, lenient = false): Promise<Map<string, SourcePin>> {
    const pins = new Map<string, SourcePin>();
    const paths = await this.pathDigests(plan, options);
    for (const source of sourcesOf(plan)) {
      if (isRemote(source)) continue;
      const digest = 'path' in source ? paths.get(source.path) : await this.digestOf(source, plan.name);
      if (digest !== undefined) pins.set(sourceName(source), { digest });
      if (lenient) continue;
      if (digest === undefined) {
        throw new InputError(
          `The source "${sourceName(source)}" is on your machine. Upload its folder to /v1/sources, and pass the digest as ?source=DIGEST.`,
        );
      }
      this.stored(plan.name, digest);
    }
    return pins;
  }

  /** A path that was not uploaded on its own is looked up in the uploaded root, which is read once for them all. */
  private async pathDigests(plan: Plan, { paths = {}, source: root }: RunOptions): Promise<Map<string, string>> {
    const digests = new Map(Object.entries(paths));
    if (root === undefined) return digests;
    const inner: string[] = [];
    for (const source of sourcesOf(plan)) {
      if (!('path' in source) || digests.has(source.path)) continue;
      if (posix.join(source.path, '/') === './') digests.set(source.path, root);
      else inner.push(source.path);
    }
    if (inner.length === 0) return digests;
    return new Map([...digests, ...(await storeWithin(this.files, plan.name, this.stored(plan.name, root), inner))]);
  }

  private async digestOf(source: { digest: string } | { recipe: string }, project: string): Promise<string> {
    if ('digest' in source) return source.digest;
    const names = [...this.library.recipes.keys()];
    if (!names.includes(source.recipe)) throw new InputError(unknownChoice('recipe', source.recipe, names));
    return this.files.put(project, sourceTar(await folderEntries(recipeFolder(source.recipe))));
  }

  private stored(project: string, digest: string): string {
    const path = this.files.find(project, digest);
    if (!path)
      throw new InputError(
        `The project ${project} has no source ${digest.slice(0, 64)}. Upload it to /v1/sources?project=${encodeURIComponent(project)}.`,
      );
    return path;
  }
}
