import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { findings } from '../../matrix/findings/findings.ts';
import { requirements } from '../../matrix/findings/requirements.ts';
import { cell, failed, matrixRun, onGpu, product, runOf, unrun } from '../support/results.ts';

const axes = {
  cuda: ['12.0', '12.6', '12.10', '13.0'],
  compiler: ['gcc-12', 'gcc-14', 'clang-18'],
  mpi: ['openmpi-5.0', 'mpich-4.3'],
};
const failing = (fails) => matrixRun(axes, (values) => fails(values) && failed('crash'));
const satisfies = (clause, { target, axes: values }) =>
  Object.entries(clause).every(([axis, allowed]) =>
    allowed.includes(axis === 'target' ? target : (values[axis] ?? '–')),
  );

describe('findings', () => {
  it.each([
    ['gcc 14 with CUDA 12.6 or older: 4 cells', (a) => a.compiler === 'gcc-14' && ['12.0', '12.6'].includes(a.cuda)],
    ['CUDA 12.10 or newer: 12 cells', (a) => ['12.10', '13.0'].includes(a.cuda)],
    ['CUDA 12.0 or 13.0: 12 cells', (a) => ['12.0', '13.0'].includes(a.cuda)],
    ['CUDA 12.0; or MPICH 4.3: 15 cells', (a) => a.cuda === '12.0' || a.mpi === 'mpich-4.3'],
    ['CUDA 13.0 with (clang 18 or gcc 12): 4 cells', (a) => a.cuda === '13.0' && a.compiler !== 'gcc-14'],
    ['every combination: 24 cells', () => true],
  ])('says "%s"', (summary, fails) => {
    expect(findings(failing(fails)).map((finding) => finding.summary)).toEqual([summary]);
  });

  it('has nothing to say when all is well', () => {
    expect(findings(matrixRun(axes))).toEqual([]);
  });

  it('names the target when no toolchain is to blame', () => {
    const run = runOf([cell({ cuda: '12.6' }), cell({}, { target: 'docs', ...failed('crash') })]);
    expect(findings(run)[0].where).toBe('every combination of docs');
  });

  it('gives the nearest working combination: one change, to the closest version', () => {
    const [{ nearest }] = findings(failing((a) => a.cuda === '12.0'));
    expect(nearest.text).toBe('CUDA 12.6 instead of CUDA 12.0 (gcc 12, Open MPI 5.0)');
  });

  it('does not offer a cell that never ran as the cure for a failure at run time', () => {
    const runWith = (stage) =>
      matrixRun({ mpi: ['a', 'b'] }, ({ mpi }) => (mpi === 'a' ? failed('crash', stage) : unrun()));
    expect(findings(runWith('run'))[0].nearest).toBeUndefined();
    expect(findings(runWith('link'))[0].nearest.text).toMatch(/built, not run/);
  });

  it('offers other toolchains for the same sample, and never another sample for one that always fails', () => {
    const samples = { 'env.SAMPLE': ['a', 'b'], cuda: ['12.6', '13.0'], compiler: ['gcc-12', 'gcc-14'] };
    const nearestIf = (works) =>
      findings(matrixRun(samples, (a) => a['env.SAMPLE'] === 'b' && !works(a) && failed('crash')))[0].nearest;
    expect(nearestIf((a) => a.cuda === '12.6').text).toBe('CUDA 12.6 instead of CUDA 13.0 (SAMPLE=b, gcc 12)');
    expect(nearestIf(() => false)).toBeUndefined();
  });

  it('counts the untested combinations that a condition would cover', () => {
    const untested = [{ target: 'solver', axes: { cuda: '12.0', mpi: 'b' } }];
    const run = runOf([cell({ cuda: '12.0', mpi: 'a' }, failed('crash')), cell({ cuda: '13.0', mpi: 'a' })], {
      untested,
    });
    expect(findings(run)[0].summary).toBe('CUDA 12.0: 1 cell (1 more untested)');
  });

  it('reports errors, unrun and flaky tests, irreproducible builds and stale known failures', () => {
    const outcomes = [
      failed('crash', 'run', { known: true }),
      unrun('no worker has a GPU'),
      {
        reproducible: false,
        reproduction: { workers: [], differences: [{ path: 'a.out', sections: [], reason: 'a date' }] },
      },
      { tests: [{ name: 'halo', status: 'passed', flaky: true }] },
      { unexpectedPass: true },
      { status: 'error', reason: 'the worker was lost' },
    ];
    const run = runOf(outcomes.map((outcome, n) => cell({ 'env.N': `${n}` }, outcome)));
    expect(findings(run).map(({ where, title }) => `${where} ${title}`)).toEqual([
      'N=5 No verdict: the worker was lost',
      'N=4 A known failure now works: remove it from known-failures',
      'N=3 Passed only on a retry: halo',
      'N=2 Not reproducible: a.out: a date',
      'N=1 Tests did not run: no worker has a GPU',
      'N=0 Known failure: the program crashed',
    ]);
  });

  it('stays short when every error has its own reason, and loses no cell', () => {
    const found = findings(matrixRun(axes, (_, n) => ({ status: 'error', reason: `fault ${n}` })));
    expect(found).toHaveLength(8);
    expect(found.flatMap((finding) => finding.cells)).toHaveLength(24);
  });

  it('states no condition for scattered failures', () => {
    const digits = '01234567'.split('');
    const [finding] = findings(matrixRun({ a: digits, b: digits }, ({ a, b }) => a === b && failed('crash')));
    expect(finding).toMatchObject({ condition: undefined, summary: 'scattered combinations: 8 cells' });
  });

  it('finds the one axis to blame among very many', () => {
    const values = (n) =>
      Object.fromEntries(Array.from({ length: 15 }, (_, axis) => [`env.A${axis}`, axis === n ? 'on' : 'off']));
    const run = runOf(Array.from({ length: 15 }, (_, n) => cell(values(n), n === 4 ? failed('crash') : {})));
    expect(findings(run)[0].where).toBe('A4=on');
  });

  it('never covers a working cell: a condition matches exactly its own cells', () => {
    const places = [
      ...product(axes).map((values) => ['solver', values]),
      ...product({ cuda: axes.cuda }).map((values) => ['other', values]),
    ];
    const outcome = fc.constantFrom(null, {}, {}, {}, unrun(), failed('crash'), failed('timeout'), { status: 'error' });
    let stated = 0;
    const property = fc.property(fc.tuple(...places.map(() => outcome)), (outcomes) => {
      const run = runOf(
        places.flatMap(([target, values], n) => (outcomes[n] ? [cell(values, { target, ...outcomes[n] })] : [])),
      );
      for (const { condition, cells } of findings(run).filter((finding) => finding.condition)) {
        stated++;
        expect(run.cells.filter((found) => condition.some((clause) => satisfies(clause, found)))).toEqual(cells);
      }
    });
    fc.assert(property, { seed: 2, numRuns: 200 });
    expect(stated).toBeGreaterThan(500);
  });

  it('recovers a planted condition, with no axis to spare', () => {
    const some = (values) => fc.subarray(values, { minLength: 1, maxLength: values.length - 1 });
    const planted = fc.record(
      { cuda: some(axes.cuda), compiler: some(axes.compiler), mpi: some(axes.mpi) },
      { requiredKeys: [] },
    );
    const property = fc.property(planted, (clause) => {
      expect(findings(failing((values) => satisfies(clause, { axes: values })))[0].condition).toEqual([{ ...clause }]);
    });
    fc.assert(property, { seed: 3 });
  });
});

describe('requirements', () => {
  it('lists what was tried, never a range, and says when not every pairing works', () => {
    const run = matrixRun({ cuda: ['12.0', '12.6', '13.0'], compiler: ['gcc-12', 'gcc-14'] }, (a) =>
      a.compiler === 'gcc-14' && a.cuda !== '13.0' ? failed('crash') : onGpu(),
    );
    expect(requirements(run)).toBe(
      'solver builds and passes its tests with CUDA 12.0, 12.6 and 13.0; gcc 12 and 14, in 4 of the 6 combinations of these. ' +
        'The tests ran on NVIDIA H100 (driver 580.65). Among those tried, it fails for gcc 14 with CUDA 12.0 or 12.6.',
    );
  });

  it('claims no test run for a build, and no GPU for a CPU pass', () => {
    expect(requirements(matrixRun({ cuda: ['12.6'] }, () => unrun()))).toBe(
      'solver builds, but was not fully tested, with CUDA 12.6.',
    );
    expect(requirements(matrixRun({ opencl: ['pocl-7'] }))).toMatch(/PoCL 7\. No passing combination ran on a GPU\.$/);
  });

  it('claims nothing for a combination with no verdict', () => {
    const cells = [cell({ cuda: '12.0' }, failed('crash')), cell({ cuda: '12.6' }, { status: 'error' })];
    expect(requirements(runOf(cells, { untested: [{ target: 'solver', axes: { cuda: '13.0' } }] }))).toBe(
      'No combination is known to work for solver. Among those tried, it fails for CUDA 12.0. There is no result for 2 combinations.',
    );
  });
});
