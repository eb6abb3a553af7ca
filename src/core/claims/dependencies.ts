import { parse as parseToml } from 'smol-toml';
import { isRecord, parseJson } from '../data';
import { matchesIn } from '../text/matches';

export interface Dependency {
  readonly name: string;
  /** As the manifest writes it. */
  readonly declared: string;
  /** The same in npm's notation. */
  readonly range: string;
  /** It is the oldest version of the language or runtime that the project works with. */
  readonly isLeast?: boolean;
}

/** Each kind of manifest, by its file's name. */
export const MANIFESTS: Readonly<Record<string, (text: string) => Dependency[]>> = {
  'package.json': (text) => {
    const data = parseJson(text);
    const [, name, pinned] = /"packageManager": "(\w+)@([\d.]+)/.exec(text) ?? [];
    return [
      ...fromTables(data, ['engines']).map(asLeast),
      ...fromTables(data, ['dependencies', 'devDependencies', 'optionalDependencies', 'peerDependencies']),
      ...(name && pinned ? [{ name, declared: pinned, range: pinned }] : []),
    ];
  },
  'pnpm-workspace.yaml': (text) =>
    matchesIn(text, /^ +["']?(@?[\w./-]+)["']?: ["']?([\^~]?\d+\.[\d.]+)["']?\r?$/gm).map(
      ([, name = '', declared = '']) => ({ name, declared, range: declared }),
    ),
  'composer.json': (text) =>
    fromTables(parseJson(text), ['require', 'require-dev']).flatMap((dependency) => {
      const [vendor, name] = dependency.name.split('/');
      if (vendor === 'php') return asLeast(dependency);
      return name === undefined ? [] : vendor === name ? { ...dependency, name } : dependency;
    }),
  'Cargo.toml': (text) => [
    ...fromTables(toml(text), ['dependencies', 'dev-dependencies', 'build-dependencies', 'workspace.dependencies']).map(
      (dependency) => ({ ...dependency, range: dependency.range.replace(/^(?=\d)/, '^') }),
    ),
    ...leastIn(text, 'rust', /^rust-version = "([\d.]+)"/gm),
  ],
  'pyproject.toml': (text) => {
    const data = toml(text);
    const groups = ['project.optional-dependencies', 'dependency-groups'].flatMap((path) =>
      Object.values(tableAt(data, path)),
    );
    const python = tableAt(data, 'project')['requires-python'];
    const poetry = fromTables(data, ['tool.poetry.dependencies', 'tool.poetry.group.dev.dependencies']);
    return [
      ...[tableAt(data, 'project').dependencies, ...groups].flat().flatMap(fromRequirement),
      ...poetry,
      ...(typeof python === 'string' ? fromRequirement(`python${python}`).map(asLeast) : []),
    ];
  },
  'requirements.txt': (text) => text.split(/\r?\n/).flatMap(fromRequirement),
  'go.mod': (text) => [
    ...leastIn(text, 'go', /^go (\d+\.\d+)/gm),
    ...matchesIn(text, /^(?:require |\t)([\w./-]+) v(\d+\.\d+\.\d+)\r?$/gm).map(([, path = '', version = '']) => ({
      name:
        path
          .replace(/\/v\d+$/, '')
          .split('/')
          .at(-1) ?? '',
      declared: `v${version}`,
      range: version,
    })),
  ],
  Gemfile: (text) =>
    matchesIn(text, /^[ \t]{0,20}gem ["']([\w-]+)["'], ?["']([^"'\n]{1,40})["']/gm).map(
      ([, name = '', declared = '']) => ({ name, declared, range: toRange(declared) }),
    ),
};

function asLeast(dependency: Dependency): Dependency {
  return { ...dependency, isLeast: true };
}

function leastIn(text: string, name: string, pattern: RegExp): Dependency[] {
  return matchesIn(text, pattern).map(([, declared = '']) => asLeast({ name, declared, range: `>=${declared}` }));
}

function fromTables(data: unknown, paths: readonly string[]): Dependency[] {
  return paths
    .flatMap((path) => Object.entries(tableAt(data, path)))
    .flatMap(([name, value]) => {
      const declared = isRecord(value) ? value.version : value;
      return typeof declared === 'string' ? [{ name, declared, range: toRange(declared) }] : [];
    });
}

function fromRequirement(line: unknown): Dependency[] {
  const [, name, declared] =
    /^([\w.-]+)(?:\[[^\]]*\])? ?([=~<>][^;#\\]*)/.exec(typeof line === 'string' ? line : '') ?? [];
  return name && declared ? [{ name, declared: declared.trim(), range: toRange(declared) }] : [];
}

/** Python's `~=1.4` and Ruby's `~> 1.4` let the last part that is written grow. */
function toRange(declared: string): string {
  return declared
    .slice(0, 100)
    .replace(
      /~[=>] ?(\d+)\.(\d+)(?![.\d])/,
      (_, major: string, minor: string) => `>=${major}.${minor} <${Number(major) + 1}`,
    )
    .replace(/~[=>] ?/, '~')
    .replace(/!= ?[\d.*]+|==+ ?/g, '')
    .replaceAll(',', ' ')
    .trim();
}

function tableAt(data: unknown, path: string): Record<string, unknown> {
  const table = path.split('.').reduce((at, key) => (isRecord(at) ? at[key] : undefined), data);
  return isRecord(table) ? table : {};
}

function toml(text: string): unknown {
  try {
    return parseToml(text);
  } catch {
    return undefined;
  }
}
