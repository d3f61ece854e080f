import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { stringify } from 'yaml';
import { normalizeLabel } from '../../matrix/catalog/catalog.ts';
import { checkSpec, checksSchema } from '../../matrix/catalog/check.ts';
import { neededPackages, solvedPackageSchema } from '../../matrix/catalog/needed-packages.ts';
import { checkLoad } from '../../matrix/cell/load-check.ts';
import { readProbes } from '../../matrix/cell/probes.ts';
import { makePlan } from '../../matrix/plan/plan.ts';
import { DataFile } from '../../matrix/spec/document.ts';
import { readSpec } from '../../matrix/spec/spec.ts';
import { loadLibrary } from '../../services/api/library.ts';
import { checkout, folderWith } from '../support/folders.ts';

const { catalog, recipes } = loadLibrary([]);
const labelsOf = (axis: string) => catalog.releasesOf(axis).map(({ label }) => label);
const toolchain = (axis: string, label: string) => catalog.toolchain(catalog.find(axis, label)!);
const axes = [...catalog.axes.keys()].filter((axis) => labelsOf(axis).length > 0);
const plan = (spec: object) => makePlan(readSpec(stringify(spec)).spec, catalog, recipes);
const site = (file: object, more = {}) => loadLibrary([folderWith({ 'site.yaml': stringify(file), ...more })]).catalog;

describe('the shipped catalog', () => {
  it.each(axes)('has a default and a system entry for %s', (axis) => {
    expect(labelsOf(axis)).toContain(catalog.axes.get(axis)!.default);
    expect(catalog.find(axis, 'system')?.provider).toBe('system');
  });

  it('probes every label, and the device of every OpenCL runtime', () => {
    for (const { axis, label, probes = {} } of axes.flatMap((each) => catalog.releasesOf(each)))
      expect(Object.keys(probes), `${axis} ${label}`).toContain(axis === 'opencl' ? 'opencl-device' : axis);
  });

  it('ships every file that a script reads', () => {
    for (const release of axes.flatMap((axis) => catalog.releasesOf(axis))) {
      const files = catalog.toolchain(release).install?.files ?? {};
      const sourced = Object.values(files).flatMap((text) =>
        [...text.matchAll(/^\. \.\/(\S+)/gm)].map(([, name]) => name),
      );
      expect(Object.keys(files), release.label).toEqual(expect.arrayContaining(sourced));
    }
  });

  it('says what each CUDA supports, and a newer one never accepts fewer compilers', () => {
    const limits = catalog
      .releasesOf('cuda')
      .flatMap(({ version, supports }) => (version ? [supports!.compilers!] : []));
    for (const family of ['gcc', 'clang']) {
      const newest = limits.map((each) => Number(each[family]));
      expect(newest.every((limit) => limit > 0)).toBe(true);
      expect(newest).toEqual(newest.toSorted((a, b) => a - b));
    }
  });
});

describe('a label', () => {
  it.each([
    ['compiler', 'gcc@14', 'gcc-14'],
    ['compiler', 'GCC 14', 'gcc-14'],
    ['compiler', 'gcc/14.2', 'gcc-14.2'],
    ['compiler', 'clang18', 'clang-18'],
    ['mpi', 'Open MPI 5.0', 'openmpi-5.0'],
    ['cuda', 'CUDA 12.10', '12.10'],
    ['opencl', 'Intel CPU', 'intel-cpu'],
  ])('on %s reads %s as %s', (axis, typed, label) => expect(normalizeLabel(axis, typed)).toBe(label));

  it('is the newest match when partial, and narrows its entry when more exact', () => {
    expect(catalog.find('cuda', '12')?.version).toBe('12.9');
    expect(catalog.find('cuda', '12.10')).toBeUndefined();
    expect(toolchain('compiler', 'gcc-14.2').install?.solve.conda).toContain('gcc_impl_{platform}=14.2');
  });

  it("overrules the entry's limit on its own package when exact", () => {
    expect(toolchain('mpi', 'mpich-5.0').install?.solve.pins).toContain('mpich<5.0.1');
    expect(toolchain('mpi', 'mpich-5.0.2').install?.solve.pins).toEqual(['icu<0a0']);
  });

  it('is held against the probes, also for a system toolchain', () => {
    const read = (label: string, answer: string) => readProbes([toolchain('cuda', label)], new Map([['cuda', answer]]));
    expect(read('system-13.0', 'V13.0.88\n\n0')).toEqual({ versions: { cuda: '13.0.88' } });
    expect(read('12.1', 'V12.10.1\n\n0')).toEqual({ mismatch: expect.stringContaining('holds version 12.10.1') });
    expect(read('system', 'nvcc: command not found\n\n1')).toEqual({ mismatch: expect.stringContaining('not found') });
  });

  it("is held against the MPI that an artifact loads, and not against the program's own libraries", () => {
    const foreign = (line: string) => checkLoad(`\t${line} (0x1)`, [toolchain('mpi', 'mpich-4.3')]).foreign;
    expect(foreign('libmpi.so.40 => /usr/lib/libmpi.so.40')).toContain('not part of mpi mpich-4.3');
    expect(foreign('libmpi.so.12 => /opt/compatrix/mpi/runtime/libmpi.so.12')).toBeUndefined();
    expect(foreign('libmpi_halo.so => /tmp/src/libmpi_halo.so')).toBeUndefined();
  });
});

describe("a target's packages", () => {
  const solves = (matrix: object, packages: string[]) => {
    const { toolchains } = plan({ name: 'p', matrix, targets: { t: { build: 'make', packages } } });
    return Object.fromEntries(Object.values(toolchains).map(({ axis, install }) => [axis, install?.solve]));
  };

  it("extend CUDA's own prefix when they are a part of it", () => {
    expect(solves({ cuda: '12.6' }, []).cuda?.conda).not.toContain('libcufft-dev');
    const { cuda, packages } = solves({ cuda: '12.6' }, ['cufft']);
    expect(cuda?.conda).toContain('libcufft-dev');
    expect(packages).toBeUndefined();
  });

  it("are built for the cell's MPI and Fortran compiler, unless they name a build", () => {
    const { packages } = solves({ mpi: 'mpich-4.3' }, ['hdf5=1.14', 'fftw=*=nompi_*']);
    expect(packages?.conda).toEqual(['fftw=*=nompi_*', 'hdf5=*=mpi_mpich_*', 'hdf5=1.14', 'libgfortran5<15']);
    expect(packages?.pins).toEqual(expect.arrayContaining(['mpich=4.3', 'openmpi<0a0']));
  });

  it('may use no MPI in a cell that has none', () => {
    expect(solves({ compiler: 'gcc-12' }, ['hdf5']).packages?.pins).toEqual(
      expect.arrayContaining(['mpich<0a0', 'openmpi<0a0']),
    );
  });

  it.each([
    [{ mpi: 'mpich-4.3' }, 'openmpi', 'belongs to the mpi axis'],
    [{ compiler: 'gcc-12' }, 'gxx_linux-64=14', 'belongs to the compiler axis'],
    [{ cuda: '12.6' }, 'cuda-nvrtc-dev', /belongs to the cuda axis.*nvrtc/],
    [{ compiler: 'gcc-12' }, 'cufft', 'which this target does not use'],
    [{ cuda: '11.8' }, 'cufft', 'that cuda 11.8 lacks'],
    [{ cuda: '12.6' }, 'cufft=11', 'its version follows that axis'],
  ])('with %o refuse %s', (matrix, spec, message) => expect(() => solves(matrix, [spec])).toThrow(message));

  it('lose the MPI that the solver added, and what only it needed', () => {
    const solution = [
      { name: 'hdf5', depends: ['openmpi >=5', 'libzlib'] },
      { name: 'openmpi', depends: ['ucx', 'libzlib >=1.3'] },
      { name: 'ucx', depends: [] },
      { name: 'libzlib', depends: [] },
    ];
    expect(neededPackages(solution, ['hdf5=1.14'], ['openmpi']).map(({ name }) => name)).toEqual(['hdf5', 'libzlib']);
  });

  it('may be reported with null for no dependencies', () => {
    expect(solvedPackageSchema.parse({ name: 'a', subdir: '', fn: '', sha256: '', depends: null }).depends).toEqual([]);
  });
});

describe("a site's catalog", () => {
  it('adds labels, replaces shipped ones, and may use shipped scripts', () => {
    const entry = { axis: 'compiler', name: 'gcc', provider: 'conda', conda: ['x'], script: 'gcc.sh', note: 'ours' };
    const amended = site({ toolchains: [{ ...entry, versions: ['8', '12'] }] });
    expect(['gcc-8', 'gcc-12', 'gcc-13'].map((label) => amended.find('compiler', label)?.note)).toEqual([
      'ours',
      'ours',
      undefined,
    ]);
    expect(amended.toolchain(amended.find('compiler', 'gcc-8')!).install?.files['gcc.sh']).toContain('binutils');
  });

  it.each([
    [{ axis: 'mpii', provider: 'system' }, /site\.yaml:\d+: .*mpii.*mpi/],
    [{ provider: 'host' }, 'needs "folder"'],
    [{ provider: 'conda' }, 'needs "conda"'],
    [{ provider: 'script', script: 'absent.sh' }, 'absent.sh does not exist'],
    [{ provider: 'system', conda: ['mpich'] }, 'takes no "conda"'],
    [{ provider: 'system', versions: ['1'], overrides: { 2: {} } }, '2 is not among'],
  ])('refuses %o', (entry, message) => {
    expect(() => site({ toolchains: [{ axis: 'mpi', name: 'ours', ...entry }] })).toThrow(message);
  });

  it('refuses an axis with a reserved name, or one that implies an unknown axis', () => {
    expect(() => site({ axes: { packages: { description: '' } } })).toThrow('reserved');
    expect(() => site({ axes: { blas: { description: '', implies: ['fortran'] } } })).toThrow('fortran');
  });
});

describe('the catalog check', () => {
  const path = join(checkout, 'images/check/checks.yaml');
  const checks = new DataFile(path, readFileSync(path, 'utf8')).parse(checksSchema);
  const labels = { base: [...catalog.bases.keys()], ...Object.fromEntries(axes.map((axis) => [axis, labelsOf(axis)])) };
  const cells = (...filters: string[]) => plan(checkSpec(checks, labels, filters)).cells;

  it('covers every label, and every pair of compiler and MPI', () => {
    const all = cells().map((cell) => cell.labels);
    const own = (values: string[]) => values.filter((label) => label !== 'system');
    for (const [axis, values] of Object.entries(labels))
      expect(all.map((each) => each[axis])).toEqual(expect.arrayContaining(own(values)));
    const pairs = own(labelsOf('compiler')).flatMap((compiler) => own(labelsOf('mpi')).map((mpi) => compiler + mpi));
    expect(all.map(({ compiler, mpi }) => `${compiler}${mpi}`)).toEqual(expect.arrayContaining(pairs));
  });

  it('narrows to the cells that match every filter', () => {
    expect(cells('compiler=gcc@9,gcc-10', 'mpi=mpich-3.4').map((cell) => cell.axes)).toEqual([
      { compiler: 'gcc-9', mpi: 'mpich-3.4' },
      { compiler: 'gcc-10', mpi: 'mpich-3.4' },
    ]);
    expect(() => cells('compilr')).toThrow(/compilr.*compiler/);
    expect(() => cells('cuda=9')).toThrow('12.6');
    expect(() => cells('cuda', 'opencl')).toThrow('No check covers');
  });
});

it("the manual's example of a site catalog loads", () => {
  const [, yaml] = /```yaml\n([^]*?)```/.exec(readFileSync(join(checkout, 'docs/catalog.md'), 'utf8'))!;
  const { catalog: amended } = loadLibrary([folderWith({ 'site.yaml': yaml!, 'build-mpich.sh': '' })]);
  expect(amended.find('compiler', 'module-gcc-13.2')?.provider).toBe('host');
  expect(amended.find('blas', 'openblas')?.provider).toBe('conda');
});
