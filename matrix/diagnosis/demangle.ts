const specialPrefixes: Record<string, string> = {
  TV: 'vtable for ',
  TI: 'typeinfo for ',
  TS: 'typeinfo name for ',
  TT: 'VTT for ',
};
const abbreviations: Record<string, string> = {
  St: 'std',
  Ss: 'std::string',
  So: 'std::ostream',
  Si: 'std::istream',
  Sa: 'std::allocator',
};

/**
 * The qualified name in a C++ (Itanium ABI) or gfortran symbol, without parameters or template arguments:
 * `_ZN3MPI4CommC2Ev` is `MPI::Comm::Comm`. What it cannot read comes back unchanged.
 */
export function demangle(symbol: string): string {
  const fortran = /^__(\w{1,63})_MOD_(\w{1,63})$/.exec(symbol);
  if (fortran) return `${fortran[1]}::${fortran[2]}`;
  const head = /^_?_Z(T[VIST])?L?(N[rVK]{0,3}[RO]?)?/.exec(symbol);
  if (!head) return symbol;
  const parts = readName(symbol.slice(head[0].length), head[2] !== undefined);
  return parts ? (specialPrefixes[head[1] ?? ''] ?? '') + parts.join('::') : symbol;
}

function readName(encoded: string, nested: boolean): string[] | undefined {
  const parts: string[] = [];
  let rest: string | undefined = encoded;
  while (rest) {
    const [token, tag, length]: string[] = /^(?:(B?)([1-9]\d{0,3})|S[tsoia]|[CD][0-5]|[IE])/.exec(rest) ?? [];
    if (!token) return undefined;
    if (token === 'E') return parts.length > 0 ? parts : undefined;
    const end: number = token.length + Number(length ?? 0);
    if (end > rest.length) return undefined;
    if (length && !tag) parts.push(rest.slice(token.length, end));
    else if (abbreviations[token]) parts.push(abbreviations[token]);
    else if (/^[CD]/.test(token) && parts.length > 0) parts.push(`${token.startsWith('D') ? '~' : ''}${parts.at(-1)}`);
    if (!nested && token !== 'St') return parts.length > 0 ? parts : undefined;
    rest = token === 'I' ? afterTemplateArguments(rest) : rest.slice(end);
  }
  return undefined;
}

function afterTemplateArguments(encoded: string): string | undefined {
  const token = /L[a-z]n?\d{1,20}E|[ST][\dA-Z]{0,3}_|S[a-z]|(\d{1,4})|[^]/y;
  let depth = 0;
  for (let match = token.exec(encoded); match; match = token.exec(encoded)) {
    token.lastIndex += Number(match[1] ?? 0);
    if (/^[INJFXL]$/.test(match[0])) depth++;
    if (match[0] === 'E' && --depth === 0) return encoded.slice(token.lastIndex);
  }
  return undefined;
}
