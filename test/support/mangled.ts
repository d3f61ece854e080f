import fc from 'fast-check';

/** The text after a few cuts and insertions, of its format's own `signs` or of anything. */
export function mangled(text: string, signs: string[]) {
  const piece = fc.oneof(
    fc.constantFrom(...signs, '__proto__', 'constructor', '\n', ''),
    fc.string({ unit: 'binary' }),
  );
  return fc
    .array(fc.tuple(fc.nat(text.length), fc.nat(12), piece), { minLength: 1, maxLength: 3 })
    .map((edits) => edits.reduce((so, [at, cut, put]) => so.slice(0, at) + put + so.slice(at + cut), text));
}

export const YAML_SIGNS = [...'{}[]:,-&*!|>?#~ "\''.split(''), '<<: ', '*a', '&a ', 'include', '!!binary ', '---\n'];
