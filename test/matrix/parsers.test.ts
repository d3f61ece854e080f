import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Catalog, normalizeLabel } from '../../matrix/catalog/catalog.ts';
import { catalogFileSchema } from '../../matrix/catalog/schema.ts';
import { validateCatalogFile } from '../../matrix/catalog/validate.ts';
import { junitCases } from '../../matrix/cell/junit-cases.ts';
import { checkLoad } from '../../matrix/cell/load-check.ts';
import { readProbes } from '../../matrix/cell/probes.ts';
import { assignments } from '../../matrix/cell/shell-text.ts';
import { demangle } from '../../matrix/diagnosis/demangle.ts';
import { InputError } from '../../matrix/input-error.ts';
import { readLock, writeLock } from '../../matrix/lock/lock-file.ts';
import { DataFile } from '../../matrix/spec/document.ts';
import { duration, MAX_SECONDS, size } from '../../matrix/spec/forms.ts';
import { splitLabel } from '../../matrix/version.ts';
import { mangled, YAML_SIGNS } from '../support/mangled.ts';

const settings = { seed: 1, numRuns: 200 };
const anyText = fc.string({ unit: 'grapheme' });
const word = fc.stringMatching(/^[a-z]{1,12}$/);
const version = fc.array(fc.nat(99), { minLength: 2, maxLength: 3 }).map((parts) => parts.join('.'));

describe('a data file', () => {
  it('reads any JSON of texts as JSON.parse does', () => {
    const { value } = fc.letrec((tie) => ({
      value: fc.oneof({ maxDepth: 4 }, anyText, fc.array(tie('value')), fc.dictionary(anyText, tie('value'))),
    }));
    const property = fc.property(value, fc.nat(2), (data, indent) => {
      const text = JSON.stringify(data, undefined, indent);
      expect(JSON.stringify(new DataFile('a.json', text).data)).toBe(JSON.stringify(JSON.parse(text)));
    });
    fc.assert(property, settings);
  });
});

describe('a lock file', () => {
  const hash = '1'.repeat(64);
  const lockWith = (name: string, text: string) => ({
    bases: { [name]: { request: text, arch: 'amd64' as const, glibc: '2.40', content: hash, image: text } },
    sources: { [name]: { digest: hash, version: text } },
    toolchains: { [name]: { request: text, packages: [`linux-64/a-1.10-0.conda#${hash}`] } },
  });

  it('reads back as written, whatever its names and versions are', () => {
    const text = fc.oneof(anyText, version, fc.constantFrom('null', '~', 'true', '1e3', 'a: b', '*a', '#', '<<'));
    const property = fc.property(text, text, (name, value) => {
      const lock = lockWith(`git ${name}`, value);
      expect(readLock(writeLock(lock))).toMatchObject(lock);
    });
    fc.assert(property, settings);
  });

  it('is read or refused with a line, however it is mangled', () => {
    const property = fc.property(mangled(writeLock(lockWith('a', 'b')), YAML_SIGNS), (text) => {
      try {
        expect(readLock(text)).toHaveProperty('toolchains');
      } catch (error) {
        expect(error).toBeInstanceOf(InputError);
        expect((error as Error).message).toMatch(/^compatrix\.lock:\d+: /);
      }
    });
    fc.assert(property, settings);
  });
});

it('a catalog file is read or refused with a line, however it is mangled', () => {
  const text = [
    'axes: {tool: {description: A tool, default: a-1, implies: cmake}}',
    'toolchains:',
    '  - {axis: tool, name: a, versions: [1, 2.10], provider: conda, conda: ["a={version}"], overrides: {1: {note: old}}}',
  ].join('\n');
  const labelsIn = (typed: string) => {
    const file = new DataFile('site.yaml', typed);
    const part = file.parse(catalogFileSchema);
    file.check(() => validateCatalogFile(part, [shipped]));
    return new Catalog([shipped, { ...part, files: {} }]).releasesOf('tool').map(({ label }) => label);
  };
  const shipped = { ...new DataFile('', 'axes: {cmake: {description: CMake}}').parse(catalogFileSchema), files: {} };
  expect(labelsIn(text)).toEqual(['a-1', 'a-2.10']);
  const property = fc.property(mangled(text, YAML_SIGNS), (typed) => {
    try {
      labelsIn(typed);
    } catch (error) {
      expect(error).toBeInstanceOf(InputError);
    }
  });
  fc.assert(property, settings);
});

describe('a duration or a size', () => {
  it('is the sum of its parts, or a multiple of its unit', () => {
    const property = fc.property(fc.nat(99), fc.nat(99), fc.nat(3), fc.constantFrom('', ' '), (a, b, power, gap) => {
      expect(duration.parse(`${a}h${gap}${b}m${gap}${a}s`)).toBe(a * 3601 + b * 60);
      expect(size.parse(`${a}${gap}${['k', 'MB', 'GiB', 'tb'][power]}`)).toBe(a * 1024 ** (power + 1));
    });
    fc.assert(property, settings);
  });

  it('is refused or in range, however it is mangled', () => {
    const signs = '.-+e09hmsdyKMGib '.split('');
    const property = fc.property(mangled('1h30m', signs), mangled('1.5GiB', signs), (time, space) => {
      expect(duration.safeParse(time).data ?? 0).toSatisfy((seconds: number) => seconds >= 0 && seconds <= MAX_SECONDS);
      expect(size.safeParse(space).data ?? 0).toSatisfy((bytes: number) => Number.isInteger(bytes) && bytes >= 0);
    });
    fc.assert(property, { ...settings, numRuns: 1000 });
  });
});

it('a label has one spelling, which splits into what it was made of', () => {
  const family = word.filter((name) => !name.endsWith('v') && name !== 'mpi');
  const property = fc.property(
    family,
    fc.constantFrom('-', '@', ' ', '/', '', ' v'),
    version,
    (name, joint, number) => {
      const label = normalizeLabel('mpi', ` ${name.toUpperCase()}${joint}${number}`);
      expect(splitLabel(label)).toEqual({ family: name, version: number });
      expect(normalizeLabel('mpi', label)).toBe(label);
    },
  );
  fc.assert(property, settings);
});

describe('a JUnit report', () => {
  const bodies = { passed: '<system-out>a &lt; b</system-out>', failed: '<failure/>', skipped: '<skipped/>' };
  const cases = fc.array(
    fc.record({ name: word, status: fc.constantFrom('passed', 'failed', 'skipped') }, { noNullPrototype: true }),
  );
  const reportOf = (all: { name: string; status: keyof typeof bodies }[]) =>
    `<testsuite>${all.map(({ name, status }) => `<testcase name="${name}">${bodies[status]}</testcase>`).join('')}</testsuite>`;

  it('gives its cases, and a failure wherever it is cut off', () => {
    const property = fc.property(cases, fc.nat(), (all, cut) => {
      const xml = reportOf(all);
      expect(junitCases('r.xml', xml)).toEqual(all);
      expect(junitCases('r.xml', xml.slice(0, cut % xml.length))).toMatchObject([{ status: 'failed' }]);
    });
    fc.assert(property, settings);
  });

  it('gives only named cases with a status, however it is mangled', () => {
    const xml = reportOf([
      { name: 'a', status: 'passed' },
      { name: 'b', status: 'failed' },
    ]);
    const property = fc.property(
      mangled(xml, ['<', '>', '"', '&', '/', '<!--', '<![CDATA[', '<testcase/>']),
      (text) => {
        for (const found of junitCases('r.xml', text))
          expect(found).toEqual({ name: expect.any(String), status: expect.toBeOneOf(Object.keys(bodies)) });
      },
    );
    fc.assert(property, settings);
  });
});

it("of ldd's output, exactly the lines that tell of something missing are unresolved", () => {
  const line = fc.tuple(word, fc.nat(4)).map(([name, kind]) => ({
    missing: kind < 2,
    text: [
      `lib${name}.so.0 => not found`,
      `undefined symbol: ${name}\t(./a.out)`,
      `lib${name}.so.0 => /a (0x) b/not found/lib${name}.so (0x00007f)`,
      `/lib64/${name}.so.2 (0x00007f)`,
      'libcuda.so.1 => not found',
    ][kind]!,
  }));
  const property = fc.property(fc.array(line), (lines) => {
    const { unresolved } = checkLoad(lines.map(({ text }) => `\t${text}\n`).join(''), []);
    expect(new Set(unresolved)).toEqual(new Set(lines.flatMap(({ missing, text }) => (missing ? [text] : []))));
  });
  fc.assert(property, settings);
});

it('a probe passes only with the version of its label and a status of 0, whatever words surround it', () => {
  const words = fc.stringMatching(/^[A-Za-z ,()\n]{0,40}$/);
  const property = fc.property(words, version, fc.boolean(), fc.nat(1), (noise, label, same, status) => {
    const toolchain: any = { axis: 'cuda', label, version: label, probes: { cuda: 'nvcc --version' } };
    const held = same ? `${label}.7` : `${label}1`;
    const probed = readProbes([toolchain], new Map([['cuda', `${noise}${held}${noise}\n${status}`]]));
    expect(probed).toEqual(same && status === 0 ? { versions: { cuda: held } } : { mismatch: expect.any(String) });
  });
  fc.assert(property, settings);
});

describe('a symbol', () => {
  it('gives back the names that it was made of', () => {
    const property = fc.property(
      fc.array(word, { minLength: 2 }),
      fc.constantFrom('', 'IiE', 'ISt6vectorIdEE'),
      (names, template) => {
        expect(demangle(`_ZN${names.map((name) => name.length + name).join('')}${template}Ev`)).toBe(names.join('::'));
      },
    );
    fc.assert(property, settings);
  });

  it('never comes out empty or much longer, however it is mangled', () => {
    const property = fc.property(mangled('_ZN3MPI4CommISt6vectorIdEEC2Ev', 'NIESCDBLT_019'.split('')), (symbol) => {
      fc.pre(symbol !== '');
      expect(demangle(symbol).length).toSatisfy((length: number) => length > 0 && length < 20 * symbol.length);
    });
    fc.assert(property, { ...settings, numRuns: 1000 });
  });
});

it('bash reads any assigned text back as it was', () => {
  const piece = fc.oneof(anyText, fc.constantFrom(...'\'"\\$`\n!*)'.split(''), '$(id)'));
  const texts = fc.sample(
    fc.array(piece).map((pieces) => pieces.join('').replaceAll('\0', '')),
    settings,
  );
  const input = `${assignments({ ALL: texts })}printf '%s\\0' "\${ALL[@]}"`;
  expect(execFileSync('bash', { input, encoding: 'utf8' }).split('\0')).toEqual([...texts, '']);
});
