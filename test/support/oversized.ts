// Matrix and lock files that pass a limit, each with the words that must refuse it.

export const times = <T>(count: number, make: (index: number) => T) => Array.from({ length: count }, (_, i) => make(i));
const numbers = (count: number) => times(count, String);
const axes = (count: number, values: string[], letter = 'A') =>
  Object.fromEntries(times(count, (index) => [`env.${letter}${index}`, values]));
const targets = (count: number, target: object = {}) =>
  Object.fromEntries(times(count, (index) => [`t${index}`, { build: 'make', ...target }]));

export const matrixFile = (matrix: object, more: object = {}) =>
  JSON.stringify({ name: 'limits', matrix, targets: targets(1), ...more });
export const SMALL = 'name: limits\nmatrix: {compiler: gcc-14}\ntargets: {a: {build: make}}\n';

const TEN = numbers(10);
const rules = (count: number) => times(count, (index) => ({ 'env.A0': TEN[index % 10], 'env.A1': '0' }));
/** Nine anchors, each made of ten uses of the one before. */
const tower = (first: string, of: (uses: string) => string) =>
  `x-0: &a0 ${first}\n${times(9, (n) => `x-${n + 1}: &a${n + 1} ${of(times(10, () => `*a${n}`).join(', '))}\n`).join('')}`;
const eachTarget = (anchored: string, key: string) =>
  `name: limits\nmatrix: {compiler: gcc-14}\nx-a: &a ${anchored}\ntargets:\n${times(500, (n) => `  t${n}: {build: make, ${key}: *a}\n`).join('')}`;
const nested = (levels: number) => `x-a: ${'['.repeat(levels)}${']'.repeat(levels)}\n`;

type Case = [what: string, text: string, words: string];

/** These pass a limit of any YAML file, so they can end a matrix file or a lock file. */
export const oversizedYaml: Case[] = [
  ['33 levels', nested(32), 'limit of 32 levels'],
  ['400,000 levels of brackets', nested(400_000), 'limit of 32 levels'],
  ['brackets that close before they open', `x-b: ${']'.repeat(150_000)}\n${'['.repeat(150_000)}`, 'Not valid YAML'],
  ['4,000 levels of dashes', `x-a:\n${'- '.repeat(4000)}x\n`, 'limit of 32 levels'],
  ['150,000 levels of dashes', `x-a:\n${'- '.repeat(150_000)}x\n`, 'limit of 32 levels'],
  ['1,000 levels of keys', times(1000, (n) => `${' '.repeat(n)}x-a:\n`).join(''), 'limit of 32 levels'],
  [
    '1,000 levels through aliases',
    `x-0: &a0 a\n${times(999, (n) => `x-${n + 1}: &a${n + 1} [*a${n}]\n`).join('')}`,
    'limit of 32 levels',
  ],
  ['a list that holds itself', 'x-a: &a [*a]\n', 'limit of 32 levels'],
  ['keys that merge themselves', 'x-a: &a {<<: *a}\n', 'limit of 32 levels'],
  ['400,001 tokens', `x-a: [${'a,'.repeat(134_000)}]\n`, 'limit of 400,000 tokens'],
  ['10,001 anchors and aliases', `x-a: &a a\nx-b: [${'*a, '.repeat(10_000)}]\n`, 'limit of 10,000 anchors and aliases'],
  [
    '30,000 aliases of as many anchors',
    `x-a: [${times(30_000, (n) => `&a${n} a,*a${n}`).join()}]\n`,
    'limit of 10,000 anchors and aliases',
  ],
  ['10^9 aliases of a word', tower('word', (uses) => `[${uses}]`), 'limit of 10,000 anchors and aliases'],
  ['10^9 aliases of an empty list', tower('[]', (uses) => `[${uses}]`), 'limit of 10,000 anchors and aliases'],
  ['10^9 merges', tower('{}', (uses) => `{<<: [${uses}]}`), 'limit of 10,000 anchors and aliases'],
];

export const oversizedMatrices: Case[] = [
  ...oversizedYaml.map(([what, text, words]): Case => [what, SMALL + text, words]),
  ['a byte over 1 MB', `${SMALL}#`.padEnd(2 ** 20 + 1, 'a'), 'limit of 1 MB'],
  ['over 1 MB in letters of two bytes', `${SMALL}#${'é'.repeat(2 ** 19)}`, 'limit of 1 MB'],
  [
    '900 aliases of a long command',
    `name: limits\nx-a: &a ${'a'.repeat(900_000)}\ntargets: {a: {build: [${'*a, '.repeat(900)}]}}`,
    'limit of 4 MB',
  ],
  [
    '500 aliases of many short values',
    eachTarget(`{env.A: [${'a,'.repeat(3000)}]}`, 'matrix'),
    'limit of 400,000 tokens',
  ],
  ['33 axes', matrixFile(axes(33, ['a'])), 'limit of 32 axes'],
  [
    '20,000 axes that include adds',
    matrixFile({ ...axes(4, TEN), include: Object.fromEntries(times(20_000, (n) => [`env.B${n}`, 'a'])) }),
    'limit of 32 axes',
  ],
  ['100,001 combinations', matrixFile({ 'env.A': numbers(11), 'env.B': numbers(9091) }), 'limit of 100,000'],
  ['10^12 cells', matrixFile(axes(12, TEN)), '1,000,000,000,000 combinations, past the limit of 100,000'],
  [
    '10^12 cells with include and exclude',
    matrixFile({ ...axes(12, TEN), include: rules(1000), exclude: rules(1000) }),
    'limit of 100,000',
  ],
  [
    "10^12 cells in a target's matrix",
    matrixFile(axes(1, TEN, 'B'), { targets: targets(1, { matrix: axes(11, TEN) }) }),
    'limit of 100,000',
  ],
  [
    '10^8 cells from both matrices',
    matrixFile(axes(4, TEN, 'B'), { targets: targets(1, { matrix: axes(4, TEN) }) }),
    'limit of 20,000',
  ],
  [
    '101 rules of two values for 100,000 combinations',
    matrixFile({ ...axes(5, TEN), exclude: rules(101) }),
    'limit of 20,000,000',
  ],
  ['21 targets for 100,000 combinations', matrixFile(axes(5, TEN), { targets: targets(21) }), 'limit of 2,000,000'],
  [
    '500 targets that each exclude most of 100,000',
    eachTarget(
      JSON.stringify({
        ...axes(5, TEN),
        exclude: TEN.slice(1).flatMap((value) => times(4, (n) => ({ [`env.A${n}`]: value }))),
      }),
      'matrix',
    ),
    'limit of 20,000,000',
  ],
  [
    '20,001 cells',
    matrixFile({ 'env.A': numbers(3), 'env.B': numbers(6667) }),
    '20,001 cells, past the limit of 20,000',
  ],
  ['100,000 cells on 32 axes', matrixFile({ ...axes(5, TEN), ...axes(27, ['a'], 'B') }), 'limit of 16 MB'],
  [
    '100,000 cells with long values',
    matrixFile({ ...axes(5, TEN), ...axes(27, ['a'.repeat(1000)], 'B') }),
    'limit of 16 MB',
  ],
  [
    '20,000 cells with long values',
    matrixFile({ ...axes(4, TEN), 'env.C': ['a', 'b'], ...axes(27, ['a'.repeat(1000)], 'B') }),
    'limit of 16 MB',
  ],
  ['501 targets', matrixFile(axes(1, ['a']), { targets: targets(501) }), 'limit of 500'],
  [
    '201 tests in a target',
    matrixFile(axes(1, ['a']), { targets: targets(1, { tests: numbers(201) }) }),
    'limit of 200',
  ],
  [
    '100,200 tests',
    matrixFile(axes(1, numbers(501)), { targets: targets(1, { tests: numbers(200) }) }),
    'limit of 100,000',
  ],
];

/** The files that cost most before they are planned or refused, with what they come to: a number of cells, or the words of a mistake. */
export const largestMatrices: [what: string, text: string, outcome: number | string][] = [
  [
    '20,000 cells with 100,000 tests',
    matrixFile({ ...axes(4, TEN), compiler: ['gcc-12', 'gcc-14'] }, { targets: targets(1, { tests: numbers(5) }) }),
    20_000,
  ],
  ['65,536 combinations, pairwise', matrixFile(axes(16, ['a', 'b']), { coverage: 'pairwise' }), 10],
  [
    '20 targets that each use one axis',
    matrixFile(axes(5, TEN), {
      targets: Object.fromEntries(times(20, (n) => [`t${n}`, { build: 'make', uses: `env.A${n % 5}` }])),
    }),
    200,
  ],
  [
    '100,000 cells with a long command',
    matrixFile({ cuda: '12.6', ...axes(5, TEN) }, { targets: targets(1, { build: '$A0 '.repeat(200_000) }) }),
    'limit of 20,000',
  ],
  ['too many cells even pairwise', matrixFile(axes(2, numbers(316)), { coverage: 'pairwise' }), 'limit of 20,000'],
  [
    '1,500 toolchains',
    matrixFile(
      { mpi: ['openmpi-4.1', 'openmpi-5.0', 'mpich-4.3'] },
      { targets: Object.fromEntries(times(500, (n) => [`t${n}`, { build: 'make', packages: `p${n}` }])) },
    ),
    'limit of 1,000 toolchains',
  ],
  ['400,000 tokens', `${SMALL}x-a: [${'[],'.repeat(133_000)}]\n`, 1],
  ['400,000 stray commas', `${SMALL}x-a: [${','.repeat(399_000)}]\n`, 'Unexpected ,'],
  [
    '130,000 lists where text belongs',
    `name: a\ntargets: {a: {build: [${'[],'.repeat(130_000)}]}}`,
    'limit of 1,000 entries',
  ],
  ['40,000 unknown keys', `${SMALL}${times(40_000, (n) => `k${n}: a\n`).join('')}`, 'Unknown key "k0"'],
  [
    'a long variable that is used often',
    matrixFile(
      { cuda: '12.6' },
      { targets: targets(1, { env: { A: 'a'.repeat(500_000) }, build: '$A '.repeat(100_000) }) },
    ),
    1,
  ],
  [
    '2,000 cells with a long command',
    matrixFile({ cuda: ['12.6', '13.0'], ...axes(3, TEN) }, { targets: targets(1, { build: '$A0 '.repeat(200_000) }) }),
    2000,
  ],
  ['a lock file of 4 MB', JSON.stringify({ spec: SMALL, lock: `version: 1\n#${'a'.repeat(4e6)}` }), 'is stale'],
];

/** Each target's cells lie on the diagonal of a million places. */
export const sparseMatrix = matrixFile(
  { include: times(1000, (n) => ({ 'env.A': `${n}`, 'env.B': `${n}` })) },
  { targets: targets(20) },
);
