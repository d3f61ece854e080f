import { KIT_FOLDER } from '../../../matrix/cell/environment-script.ts';
import { assignments, type ShellValues } from '../../../matrix/cell/shell-text.ts';
import { digestOf } from '../../../matrix/digest.ts';
import { pinToolchain, type PinnedToolchain } from '../../../matrix/tasks/pins.ts';
import { type BuildTask, cachedContents, taskKey } from '../../../matrix/tasks/task.ts';
import { containerScript, HARNESS } from '../../contract/installation.ts';
import type { Mount } from '../engine/engine.ts';
import { mountOf } from '../toolchains/volumes.ts';

const STORE = '/opt/compatrix/cache';
/** ccache remembers the hashes of headers between calls only on a file system that it trusts, which an overlay is not. */
const SCRATCH = { tmpfs: true, target: '/opt/compatrix/.scratch', writable: true } as const;
const PROGRAMS = ['launcher', 'preprocess', 'cached-step', 'cached-nvcc', 'cached-fortran'];
const PARTS = ['cache-entry.sh', 'nvcc-options.sh', 'fortran-inputs.sh'];

export interface CompileCache {
  /** ccache, and the project's store. */
  toolchains: PinnedToolchain[];
  mounts: Mount[];
  files: Record<string, string>;
  values: ShellValues;
}

/** docs/speed.md says why each setting is needed for the cache never to change a verdict. */
export function compileCacheFor(task: BuildTask, project: string): CompileCache | undefined {
  const { compileCache, environment } = task;
  if (!compileCache) return undefined;
  const compilers = digestOf([environment.base.content, ...cachedContents(task, 'compilers')]);
  const [ccache, store] = [compileCache.toolchain, storeOf(project)];
  const searched = searchedToolchains(environment.toolchains);
  const settings = {
    CCACHE: `${ccache.prefix}/bin/ccache`,
    SEARCHED: searched.map(({ prefix }) => prefix).join('|'),
    SEARCHED_CONTENTS: digestOf(searched.map(({ contents }) => contents)),
    CCACHE_CONFIGPATH: '/dev/null',
    CCACHE_DIR: STORE,
    CCACHE_TEMPDIR: SCRATCH.target,
    CCACHE_STATSLOG: `${KIT_FOLDER}/cache.log`,
    CCACHE_COMPILERCHECK: `string:${compilers}`,
    CCACHE_NAMESPACE: compilers,
    CCACHE_NODIRECT: 1,
    CCACHE_PREFIX_CPP: `${KIT_FOLDER}/preprocess`,
    ...(compileCache.readOnly && { CCACHE_READONLY: 1 }),
  };
  // All that the build depends on, but for the text of its sources.
  const setting = taskKey({ ...task, environment: { ...environment, sources: [] } }, HARNESS).slice(0, 32);
  return {
    values: { DIRECT_RECORDS: compileCache.readOnly ? '' : `${STORE}/direct-${setting}` },
    toolchains: [ccache, store],
    mounts: [
      ...mountOf(ccache),
      ...mountOf(store).map((mount) => ({ ...mount, writable: !compileCache.readOnly })),
      SCRATCH,
    ],
    files: {
      ...Object.fromEntries(PROGRAMS.map((name) => [name, containerScript(`${name}.sh`)])),
      ...Object.fromEntries(PARTS.map((name) => [name, containerScript(name)])),
      toolkits: cachedContents(task, 'steps').join(),
      'cache-settings.sh': assignments(settings, 'export'),
    },
  };
}

/** Those in which nvcc finds headers unasked. None if a folder of the host is mounted, since that may change. */
function searchedToolchains(toolchains: PinnedToolchain[]): PinnedToolchain[] {
  if (toolchains.some(({ provider }) => provider === 'host')) return [];
  return toolchains.filter(({ contents, cacheable, paths }) => contents && (cacheable ?? paths?.CPATH));
}

/** The store is made like a toolchain, so that it gets the same lock, ready marker and eviction. */
function storeOf(project: string): PinnedToolchain {
  const install = {
    solve: { conda: [], tools: [], pins: [], without: [] },
    script: 'open.sh',
    files: { 'open.sh': containerScript('open-store.sh') },
  };
  return pinToolchain(
    { axis: 'cache', label: 'store', version: project, provider: 'script', prefix: STORE, libraries: [], install },
    { packages: [] },
  );
}
