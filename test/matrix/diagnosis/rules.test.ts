import { describe, expect, it } from 'vitest';
import { diagnose, readLog } from '../../../matrix/diagnosis/diagnose.ts';
import { rules } from '../../../matrix/diagnosis/rules/index.ts';
import { fixtures } from './fixtures.ts';

const eachLine = (log, change) => log.split('\n').map(change).join('\n');
const warnings = (length) =>
  Array.from(
    { length },
    (_, n) =>
      `src/error_${n}.cpp:${n}:5: warning: unused variable 'failed' [-Wunused-variable]\n  ${n} | puts("out of memory");\n`,
  ).join('');

const disguises = {
  'with CI timestamps': (log) => eachLine(log, (line) => `2026-03-01T10:20:30.1234567Z ${line}`),
  'from a container build': (log) => eachLine(log, (line) => `#12 34.56 ${line}`),
  'in colour': (log) => log.replace(/error|undefined|fatal/gi, '\x1b[01;31m\x1b[K$&\x1b[m\x1b[K'),
  'with Windows line ends': (log) => log.replaceAll('\n', '\r\n'),
  'cut at 80 columns': (log) => (log.includes('\x1b') ? log : log.replace(/.{80}(?=.)/g, '$&\n')),
  'among warnings': (log) => warnings(30) + log + warnings(30),
};

describe('the rules', () => {
  it('each have a name of their own and a fixture', () => {
    const names = rules.map(({ name }) => name);
    expect(new Set(names).size).toBe(names.length);
    expect(new Set(fixtures.map(({ rule }) => rule))).toEqual(new Set(names));
  });
});

it.each([...new Map(fixtures.map((each) => [each.cause, each])).values()])(
  '$cause is found among thousands of warnings',
  async ({ log, facts, cause }) => {
    expect((await diagnose([warnings(1000) + log + warnings(1000)], facts)).cause).toBe(cause);
  },
);

describe.each(fixtures)('$name', ({ log, facts, cause, stage, rule }) => {
  it('is decided by its rule, with its cause, stage and deciding line', async () => {
    const found = await diagnose([log], facts);
    expect({ cause: found.cause, stage: found.stage, rule: (await readLog([log], facts)).hit?.rule.name }).toEqual({
      cause,
      stage,
      rule,
    });
    expect(found.advice).not.toMatch(/(?<!-|are )undefined|NaN|  /);
    const lastWord = /\w+(?=\W*$)/.exec(log.split('\n')[found.line - 1].replace(/\[[\d;]*[mK]/g, ''))[0];
    expect(found.evidence).toContain(lastWord);
  });

  it('has the same cause however the log is dressed', async () => {
    const causes = {};
    for (const [how, disguise] of Object.entries(disguises))
      causes[how] = (await diagnose([disguise(log)], facts)).cause;
    expect(causes).toEqual(Object.fromEntries(Object.keys(disguises).map((how) => [how, cause])));
  });
});
