import { isRecord, parseJson } from '../data';

/** What a package.json, Makefile or justfile offers to run. */
export interface Targets {
  /** By name, with what each runs. */
  readonly bodies: ReadonlyMap<string, string>;
  /** Other files that add to them, from the same folder. */
  readonly includes: readonly string[];
  /** Whether it may also offer a name that it does not spell out. */
  mayHave(name: string): boolean;
}

export function readPackageScripts(text: string): Targets {
  const manifest = parseJson(text);
  const scripts = isRecord(manifest) && isRecord(manifest.scripts) ? manifest.scripts : {};
  const bodies = new Map(Object.entries(scripts).map(([name, body]) => [name, String(body)]));
  return { bodies, includes: [], mayHave: () => !isRecord(manifest) };
}

export function readMakefile(text: string): Targets {
  const lines = logicalLines(text);
  const bodies = new Map<string, string>();
  for (const [index, line] of lines.entries()) {
    const names = /^([^\t#:=][^#:=]*)::?(?![:=])/.exec(line)?.[1]?.trim().split(/\s+/) ?? [];
    for (const name of names) bodies.set(name, bodyAfter(lines, index));
  }
  const computed = [...bodies.keys()].filter((name) => /[%$]/.test(name) || name === '.DEFAULT');
  const phony = lines.filter((line) => line.startsWith('.PHONY')).flatMap((line) => line.split(/[\s:]+/));
  // A target that comes from a variable is spelt out somewhere in the file, though not as a rule.
  const fits = (pattern: string, name: string) =>
    pattern.includes('%')
      ? name.startsWith(pattern.split(/[%$]/)[0] ?? '') && name.endsWith(pattern.split(/[%)}]/).at(-1) ?? '')
      : pattern === '.DEFAULT' ||
        phony.includes(name) ||
        lines.some((line) => /^[^#\t]*=/.test(line) && line.split(/[\s=]+/).includes(name));
  return {
    bodies,
    includes: lines
      .flatMap((line) => /^[-s]?include +([^#]+)/.exec(line)?.[1]?.trim().split(/\s+/) ?? [])
      .filter((path) => !/\.env\b|\.d\)?$/.test(path)),
    mayHave: (name) => /^(?!\t).*\$\(eval/m.test(text) || computed.some((pattern) => fits(pattern, name)),
  };
}

export function readJustfile(text: string): Targets {
  const lines = logicalLines(text);
  const bodies = new Map<string, string>();
  for (const [index, line] of lines.entries()) {
    const declared = /^(?:alias|mod\??) +([\w-]+)/.exec(line)?.[1];
    const name = declared ?? (line.includes(':=') ? undefined : /^@?([\w-]+)(?: [^:]*)?:/.exec(line)?.[1]);
    if (name) bodies.set(name, bodyAfter(lines, index));
  }
  return {
    bodies,
    includes: lines.flatMap((line) => /^import\?? +["']([^"']+)/.exec(line)?.[1] ?? []),
    mayHave: () => lines.some((line) => line.startsWith('set fallback')),
  };
}

function logicalLines(text: string): string[] {
  return text.replace(/\\\r?\n/g, ' ').split(/\r?\n/);
}

function bodyAfter(lines: readonly string[], index: number): string {
  const following = lines.slice(index + 1, index + 20);
  const end = following.findIndex((line) => !/^[ \t]/.test(line));
  return following.slice(0, end < 0 ? undefined : end).join('\n');
}
