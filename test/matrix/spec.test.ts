import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { InputError } from '../../matrix/input-error.ts';
import { mangled, YAML_SIGNS } from '../support/mangled.ts';
import { planOf } from '../support/plans.ts';
import { numbers } from '../support/specs.ts';

const clean = `name: solver
matrix:
  cuda: [12.0, 12.6]
  compiler: [gcc-12]
targets:
  app:
    build: make
    timeout: 90m
    tests:
      - {name: check, run: ./app, needs: gpu}
`;
const changed = (from: string | RegExp, to: string) => clean.replace(from, to);

describe('a matrix file as people save and type it', () => {
  it.each([
    ['a byte order mark', `\uFEFF${clean}`],
    ['CRLF', clean.replaceAll('\n', '\r\n')],
    [
      'other letter case',
      clean
        .replace('matrix', 'Matrix')
        .replace('cuda', 'CUDA')
        .replace('build', 'BUILD')
        .replace('gpu', 'GPU')
        .replace('solver', 'Solver'),
    ],
    ['CR', clean.replaceAll('\n', '\r')],
    ['a scalar for a list', changed('[gcc-12]', 'gcc-12')],
    ['a value given twice', changed('[gcc-12]', '[gcc-12, GCC 12, gcc@12]')],
    ['quoted versions', changed('12.0', '"12.0"')],
    ['the axis in its value', changed('12.0', 'CUDA 12.0')],
    ['a duration in parts', changed('90m', '1h30m')],
    ['a key with no value', changed('    build', '    configure:\n    build')],
    ['anchors and merges', `x-common: &common {build: make}\n${changed('build: make', '<<: *common')}`],
    ['a document marker and comments', `# ours\n---\n${clean}`],
    [
      'JSON with tabs',
      '{\n\t"name": "solver", "matrix": {"cuda": [12.0, 12.6], "compiler": ["gcc-12"]},\n\t"targets": {"app": {"build": "make", "timeout": 5400, "tests": [{"name": "check", "run": "./app", "needs": "gpu"}]}}}',
    ],
  ])('gives the same plan with %s', (_, text) => {
    expect(planOf(text)).toEqual(planOf(clean));
  });
});

describe('a mistake in a matrix file', () => {
  it.each([
    [changed('build', 'biuld'), /:7: Unknown key "biuld". Did you mean "build"/],
    [changed('cuda', 'cudo'), /:3: Unknown axis "cudo". Did you mean "cuda"/],
    [changed('gcc-12', 'gcc-122'), /:4: Unknown compiler version "gcc-122". Did you mean "gcc-12"/],
    [changed('12.6', '12.60'), /:3: Unknown cuda version "12.60"/],
    [changed('[12.0, 12.6]', '12.0, 12.6'), /:3: .*A list needs brackets/],
    [changed('[gcc-12]', '[]'), /:4: The compiler axis has no values/],
    [changed(/matrix:[^]*(?=targets)/, 'matrix: {}\n'), /:2: The matrix is empty/],
    [changed(/matrix:[^]*(?=targets)/, ''), /The matrix is empty/],
    [changed('targets', '  exclude: [{compiler: gcc-12}]\ntargets'), /exclude removes every combination/],
    [changed('    build', '    uses: [compiler]\n    build'), /:3: No target uses the cuda axis/],
    [changed('    build', '    build: a\n    build'), /:8: "build" is given twice/],
    [changed('needs: gpu', 'needs: gpus'), /:10: Unknown value "gpus". Did you mean "gpu"/],
    [changed('90m', 'soon'), /:8: targets.app.timeout: expected a duration/],
    [changed('timeout: 90m', 'memory: 4'), /:8: .*expected a size such as/],
    [changed('timeout: 90m', 'artifacts: [../x]'), /must stay inside the source folder/],
    [changed('build: make', 'recipe: opencl-sample'), /:7: Unknown recipe .* "opencl-samples"/],
    [changed('make', '[make'), /Not valid YAML or JSON/],
    [changed('name: solver\n', ''), /name: missing or empty/],
    [`${clean}known-failures: [{cause: timeuot}]`, /:11: Unknown cause "timeuot". Did you mean "timeout"/],
    [changed('name: ', 'name:\u00a0'), /:1: This line holds a no-break space/],
    [`\`\`\`yaml\n${clean}\`\`\``, /:1: This line is a Markdown fence/],
    [changed('timeout: 90m', 'env: {PATH: "$PATH:bin"}'), /:8: .*taken literally/],
    ['', /missing or empty/],
  ])('%# is named with its line', (text, message) => {
    expect(() => planOf(text)).toThrow(message);
  });

  it('may share one anchor with others in it among all 500 targets', () => {
    const targets = numbers(500).map((n) => `  t${n}: {<<: *all}`);
    const anchors = 'x-a: &make make\nx-b: &all {configure: *make, build: *make, tests: *make}';
    const text = ['name: a', 'matrix: {compiler: gcc-14}', anchors, 'targets:', ...targets].join('\n');
    expect(planOf(text).cells).toHaveLength(500);
    expect(() => planOf(text.replace('*all', '*none'))).toThrow('compatrix.yaml:6: No anchor "&none"');
    expect(() => planOf(`${text}\n---\nname: b`)).toThrow('compatrix.yaml:506: A second YAML document');
  });

  it('never crashes the reader, however the file is mangled', () => {
    fc.assert(
      fc.property(mangled(clean, YAML_SIGNS), (text) => {
        try {
          expect(planOf(text).cells.length).toBeGreaterThan(0);
        } catch (error) {
          expect(error).toBeInstanceOf(InputError);
        }
      }),
      { seed: 1, numRuns: 1500 },
    );
  });
});
