import { build } from 'esbuild';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { InputError } from '../../matrix/input-error.ts';
import { flags, markOf, marks } from '../../matrix/table/marks.ts';
import { describeSquare } from '../../matrix/table/square.ts';
import { buildTables } from '../../matrix/table/table.ts';
import { cell, failed, h100, matrixRun, onGpu, runOf, sampleRun } from '../support/results.ts';

const words = (table) => table.rows.map((row) => row.squares.map(describeSquare));

describe('the table model', () => {
  it('gives each target a table of its own axes, in the order of the file', () => {
    const [solver, kernels] = buildTables(sampleRun());
    expect(solver).toMatchObject({ target: 'solver', rowAxes: ['cuda', 'compiler'], columnAxes: ['mpi'] });
    expect(solver.columns).toEqual([['openmpi-4.1'], ['openmpi-5.0'], ['mpich-4.3']]);
    expect(kernels).toMatchObject({ rowAxes: ['opencl'], columnAxes: [], columns: [[]] });
  });

  it('gives an empty variable a heading, in its place in the file', () => {
    const [table] = buildTables(matrixRun({ cuda: ['12.6', '13.0'], 'env.FLAGS': ['', '-O3'] }));
    expect(table.columns).toEqual([['""'], ['-O3']]);
  });

  it('states an axis with one value once, beside the table', () => {
    const [table] = buildTables(matrixRun({ cuda: ['12.6', '13.0'], compiler: ['gcc-12'] }));
    expect(table).toMatchObject({ rowAxes: ['cuda'], fixed: { compiler: 'gcc-12' } });
  });

  it('shows the mix of a folded square, worst first', () => {
    const run = matrixRun({ cuda: ['12.6'], mpi: ['a', 'b', 'c'] }, ({ mpi }) => mpi === 'c' && failed('crash'));
    const [table] = buildTables(run, { rows: ['cuda'], columns: [] });
    expect(table.foldedAxes).toEqual(['mpi']);
    expect(words(table)).toEqual([['1 failed, 2 passed']]);
  });

  it('tells an untested combination from one that is not in the matrix', () => {
    const untested = [{ target: 'solver', axes: { cuda: '12.6', mpi: 'b' } }];
    const run = runOf([cell({ cuda: '12.6', mpi: 'a' }), cell({ cuda: '13.0', mpi: 'b' })], { untested });
    expect(words(buildTables(run)[0])).toEqual([
      ['1 passed', '1 untested'],
      ['not in the matrix', '1 passed'],
    ]);
  });

  it('lays out by target and by probed version, oldest first', () => {
    const run = matrixRun({ cuda: ['new', 'old'] }, ({ cuda }) => ({
      versions: { cuda: cuda === 'new' ? '12.10.1' : '12.9.1' },
    }));
    const [table] = buildTables(run, { rows: ['target'], columns: ['version:cuda'] });
    expect(table.target).toBeUndefined();
    expect(table.columns).toEqual([['12.9.1'], ['12.10.1']]);
  });

  it('tells a GPU pass from a CPU pass, and names the device and driver', () => {
    const run = matrixRun({ opencl: ['pocl-7', 'nvidia'] }, ({ opencl }) =>
      opencl === 'nvidia' ? onGpu() : { versions: { 'opencl-device': 'cpu-skylake' } },
    );
    expect(words(buildTables(run)[0]).flat()).toEqual([
      '1 passed; cpu-skylake (OpenCL, no GPU)',
      '1 passed on GPU; NVIDIA H100 (driver 580.65)',
    ]);
    expect(buildTables(run, { columns: ['version:driver'] })[0].columns).toEqual([[h100.driver], ['–']]);
  });

  it('warns of one irreproducible cell in a square, and says reused only if all were', () => {
    const run = matrixRun({ mpi: ['a', 'b'] }, ({ mpi }) => ({ reused: mpi === 'a', reproducible: mpi === 'a' }));
    expect(buildTables(run, { rows: [], columns: [] })[0].rows[0].squares[0].flags).toEqual(['irreproducible']);
  });

  it('gives every mark its own symbol', () => {
    const symbols = Object.values({ ...marks, ...flags }).map((mark) => mark.symbol);
    expect(new Set(symbols).size).toBe(symbols.length);
    expect(markOf(cell({}, { tests: [{ name: 't', status: 'passed', flaky: true }] }))).toBe('flaky');
  });

  it.each([
    [{ rows: ['cdua'] }, /no axis "cdua".*cuda/],
    [{ rows: ['constructor'] }, /no axis/],
    [{ columns: ['version:nothing'] }, /no axis/],
    [{ rows: ['cuda'], columns: ['cuda'] }, /twice/],
  ])('refuses the layout %j', (layout, message) => {
    expect(() => buildTables(sampleRun(), layout)).toThrow(InputError);
    expect(() => buildTables(sampleRun(), layout)).toThrow(message);
  });

  it('lists a sparse matrix, and refuses a layout that would square its size', () => {
    const run = runOf(Array.from({ length: 1001 }, (_, n) => cell({ a: `${n}`, b: `${n}` })));
    expect(buildTables(run)[0].columns).toHaveLength(1);
    expect(() => buildTables(run, { rows: ['a'], columns: ['b'] })).toThrow(/at most 1000000 squares/);
  });

  it('puts every cell in exactly one square, whatever the layout', () => {
    const run = sampleRun();
    const names = fc.shuffledSubarray(['target', 'cuda', 'compiler', 'mpi', 'opencl', 'version:driver']);
    const property = fc.property(names, fc.nat(6), (chosen, split) => {
      const tables = buildTables(run, { rows: chosen.slice(0, split), columns: chosen.slice(split) });
      const squares = tables.flatMap((table) => table.rows.flatMap((row) => row.squares));
      const ids = (cells) => cells.map(({ id }) => id).sort();
      expect(ids(squares.flatMap((square) => square.cells))).toEqual(ids(run.cells));
      expect(squares.flatMap((square) => square.untested)).toEqual(run.untested);
    });
    fc.assert(property, { seed: 1 });
  });

  it('bundles for a browser, with the findings and the comparison', async () => {
    const entryPoints = ['table/table', 'findings/findings', 'findings/requirements', 'compare/compare'].map(
      (name) => `matrix/${name}.ts`,
    );
    const { outputFiles } = await build({
      entryPoints,
      bundle: true,
      platform: 'browser',
      write: false,
      outdir: 'dist',
    });
    expect(outputFiles).toHaveLength(4);
  });
});
