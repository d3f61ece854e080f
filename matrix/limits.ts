const MB = 2 ** 20;
const GB = 2 ** 30;

/** Every bound on input and on cells. docs/limits.md states them for users. */
export const limits = {
  matrixBytes: 1 * MB,
  bodyBytes: 4 * MB,
  tokens: 400_000,
  nesting: 32,
  /** Anchors and aliases, with aliases written out. */
  aliases: 10_000,
  axes: 32,
  combinations: 100_000,
  /** Combinations times the values in include and exclude. */
  comparisons: 20_000_000,
  /** Combinations times targets. */
  projections: 2_000_000,
  /** Combinations times the longest of them as JSON. */
  combinationBytes: 16 * MB,
  cells: 20_000,
  targets: 500,
  testsPerTarget: 200,
  tests: 100_000,
  toolchains: 1000,
  uploadBytes: 2 * GB,
  unpackedBytes: 8 * GB,
  files: 500_000,
  nameBytes: 64 * MB,
  logBytes: 64 * MB,
  outputBytes: 16 * GB,
  reportBytes: 16 * MB,
  artifacts: 10_000,
  processes: 4096,
  requestsPerMinute: 12_000,
} as const;

export const cellDefaults = { buildSeconds: 7200, testSeconds: 600, shmBytes: 1 * GB, diskBytes: 32 * GB } as const;

/** Such as "the limit of 2 GB" or "the limit of 20,000", for a refusal. */
export function theLimit(name: keyof typeof limits): string {
  const limit = limits[name];
  if (!name.endsWith('Bytes')) return `the limit of ${limit.toLocaleString('en')}`;
  return `the limit of ${limit < GB ? `${limit / MB} MB` : `${limit / GB} GB`}`;
}
