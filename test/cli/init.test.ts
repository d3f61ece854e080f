import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv } from 'ajv';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { makePlan } from '../../matrix/plan/plan.ts';
import { specJsonSchema } from '../../matrix/spec/json-schema.ts';
import { readSpec } from '../../matrix/spec/spec.ts';
import { starterFile } from '../../matrix/spec/starter.ts';
import { loadLibrary } from '../../services/api/library.ts';
import { compatrix } from '../support/cli.ts';
import { checkout, folderWith } from '../support/folders.ts';

const cwd = join(folderWith({ 'My Solver (é)/Makefile': 'all:\n\tmpif90 a.f90\n' }), 'My Solver (é)');
const first = await compatrix(['init'], { cwd });
const written = (name: string) => readFileSync(join(cwd, name), 'utf8');

describe('compatrix init', () => {
  const starter = (files: Record<string, string>) =>
    readSpec(starterFile({ name: 'a', paths: Object.keys(files), texts: Object.values(files) })).spec;

  it('writes a file that names its schema, and never writes over one', async () => {
    expect(first.exitCode).toBe(0);
    expect(written('compatrix.yaml')).toMatch(/^# yaml-language-server: \$schema=compatrix.schema.json\n/);
    expect(parse(written('compatrix.yaml')).name).toBe('my-solver-é');
    const folder = folderWith({ Makefile: '', 'compatrix.yml': 'mine' });
    expect(await compatrix(['init', folder])).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('already'),
    });
    expect(readdirSync(folder)).toEqual(['Makefile', 'compatrix.yml']);
  });

  it.each([
    [{ Makefile: '', 'a.c': '/* Neither MPI nor CUDA. */' }, ['compiler']],
    [{ Makefile: '', 'src/a.cu': '' }, ['cuda', 'compiler']],
    [{ Makefile: '', 'a.f90': '  USE mpi_f08' }, ['compiler', 'mpi']],
    [{ 'CMakeLists.txt': 'project(a LANGUAGES CXX CUDA)' }, ['cuda', 'compiler']],
    [{ 'CMakeLists.txt': 'find_package(OpenCL)\nfind_package(MPI REQUIRED)' }, ['compiler', 'mpi', 'opencl']],
  ])('chooses the axes that %j shows', (files, axes) => {
    expect(Object.keys(starter(files).matrix!.axes)).toEqual(axes);
  });

  it('names the libraries and tests that it sees, in a file that the catalog accepts', () => {
    const headers = ['mpi.h', 'CL/cl.h', 'cufft.h', 'fftw3.h'].map((name) => `#include <${name}>`).join('\n');
    const spec = starter({ 'CMakeLists.txt': 'add_test(a a)', 'a.cu': headers });
    expect(spec.targets.a).toMatchObject({ packages: ['cufft', 'fftw'], tests: [{ name: 'ctest', needs: 'gpu' }] });
    const { catalog, recipes } = loadLibrary([]);
    expect(makePlan(spec, catalog, recipes).cells.map(({ predicted }) => predicted)).toEqual(Array(16).fill(undefined));
  });

  it('says so when it finds no build system', () => {
    expect(() => starter({ 'src/Makefile': '' })).toThrow('There is no CMakeLists.txt or Makefile');
  });
});

describe('the JSON Schema', () => {
  const validator = (schema: object) => new Ajv({ strict: false, validateFormats: false }).compile(schema);
  const [plain, withAxes] = [validator(specJsonSchema()), validator(JSON.parse(written('compatrix.schema.json')))];
  const examples = readdirSync(join(checkout, 'examples'), { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.yaml'))
    .map((name) => parse(readFileSync(join(checkout, 'examples', name), 'utf8'), { merge: true }))
    .filter((file) => file.targets);
  const whole = `
    name: solver
    matrix:
      cuda: [12.0, 12.6, 13.0]
      compiler: [gcc-12, gcc-14, clang-18]
      mpi: [openmpi-4.1, mpich-4.3]
      opencl: [pocl-7, nvidia]
      env.PRECISION: [single, double]
      exclude:
        - {cuda: 12.0, compiler: clang-18}
      include:
        - {cuda: 12.9, compiler: gcc-13, mpi: openmpi-5.0, opencl: pocl-7, env.PRECISION: single}
    targets:
      solver:
        source: {path: .}
        inputs: {deps/fmt: {git: https://example.org/fmt.git, ref: 10.1}}
        uses: [cuda, compiler, mpi, env.PRECISION]
        packages: [fftw, hdf5]
        configure: cmake -S . -B build -G Ninja
        build: cmake --build build
        artifacts: [build/solver]
        tests:
          - {name: two-ranks, run: mpirun -np 2 build/solver, needs: gpu, expect: PASSED, timeout: 5m}
      openmm: {recipe: openmm}
    known-failures:
      - {where: {cuda: [12.0, 12.6], compiler: gcc-14}, cause: cuda-host-compiler-unsupported}`;
  const short =
    'name: a\nx-own: 1\nmatrix: {cuda: 12.6}\ntargets: {a: {source: src, build: [a, b], tests: ./a, timeout: 90}}';

  it('accepts the examples, what init writes, and every form of the file', () => {
    expect(examples.length).toBeGreaterThan(5);
    for (const file of [...examples, ...[whole, short, written('compatrix.yaml')].map((text) => parse(text))]) {
      for (const validate of [plain, withAxes]) expect(validate(file) || validate.errors, file.name).toBe(true);
    }
  });

  it.each([
    ['known-failures:', 'known-failure:'],
    ['artifacts:', 'artefacts:'],
    ['expect:', 'expects:'],
    ['needs: gpu', 'needs: gpus'],
    ['ref:', 'rev:'],
    ['run: mpirun -np 2 build/solver,', ''],
  ])('rejects "%s" mistyped as "%s"', (right, wrong) => {
    expect(plain(parse(whole.replace(right, wrong)))).toBe(false);
  });

  it("rejects a mistyped axis and offers values, given the catalog's axes", () => {
    expect(withAxes(parse(whole.replace('compiler: [', 'compilr: [')))).toBe(false);
    expect(written('compatrix.schema.json')).toContain('"mpich-4.3"');
  });

  it('is the same from "compatrix schema"', async () => {
    expect(JSON.parse((await compatrix(['schema'])).stdout)).toEqual(JSON.parse(written('compatrix.schema.json')));
  });
});
