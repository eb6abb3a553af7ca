import { type Departure, isSample, isVendored, lastPart } from './evidence';

interface Listing {
  /** The names of the files, as Git's patterns. */
  readonly files: readonly string[];
  /** For each sort of entry, the line that lists one. The first group is its name. */
  readonly lines: Partial<Record<Departure['sort'], RegExp>>;
}

const TOML_KEY = /^\s*([\w-]+)(?:\.workspace)? *= *(?:"[\^~=><]*\d|\{)/;
const PYTHON_ENTRY = new RegExp(String.raw`${TOML_KEY.source}|^\s*"([\w.-]+)(?:\[.*\])? *(?:[=~><]=?|",?$)`);

/** How manifests list what a project depends on or consists of, one entry to a line. */
const LISTINGS: readonly Listing[] = [
  {
    files: ['package.json', 'composer.json'],
    lines: {
      member: /^(?: {2}| {4}|\t)"name": "([^"]+)"/,
      dependency:
        /^\s*"(?!(?:version|url|repository)")([^"]+)": "(?:[\^~>=]*\d|workspace:|catalog:|npm:|github:|git\+|file:|link:|latest")/,
    },
  },
  {
    files: ['pyproject.toml'],
    lines: { member: /^name = "([^"]+)"|^([\w-]+) = "[\w.]+:[\w.]+"/, dependency: PYTHON_ENTRY },
  },
  { files: ['Cargo.toml', 'libs.versions.toml'], lines: { member: /^name = "([^"]+)"/, dependency: TOML_KEY } },
  { files: ['requirements.txt', 'requirements-dev.txt'], lines: { dependency: /^([A-Za-z][\w.-]+)/ } },
  { files: ['go.mod'], lines: { dependency: /^(?:require |\t)\S+?\/([\w.-]+)(?:\/v\d+)? v\S+$/ } },
  { files: ['Gemfile'], lines: { dependency: /^\s*gem ["']([\w-]+)/ } },
  { files: ['pom.xml'], lines: { member: /<module>([^<]+)</, dependency: /<artifactId>([^<]+)</ } },
  { files: ['Directory.Packages.props'], lines: { dependency: /<PackageVersion Include="([^"]+)"/ } },
  { files: ['settings.gradle', 'settings.gradle.kts'], lines: { member: /["']:([\w:-]+)["']/ } },
  { files: ['.pre-commit-config.yaml'], lines: { dependency: /^\s*- +id: ([\w-]+)/ } },
  { files: ['.gitmodules'], lines: { submodule: /^\s*path ?= ?(\S+)/ } },
];

export const LISTING_FILES = LISTINGS.flatMap(({ files }) => files);

export function isListing(path: string): boolean {
  return LISTING_FILES.includes(lastPart(path)) && !isVendored(path) && !isSample(path);
}

/** What one line of a manifest lists. */
export function entriesOn(line: string, path: string): Pick<Departure, 'name' | 'sort'>[] {
  const { lines = {} } = LISTINGS.find(({ files }) => files.includes(lastPart(path))) ?? {};
  return (['member', 'dependency', 'submodule'] as const).flatMap((sort) => {
    const pattern = lines[sort];
    if (!pattern?.test(line)) return [];
    return [...line.matchAll(new RegExp(pattern, 'g'))].map((match) => ({ sort, name: match[1] ?? match[2] ?? '' }));
  });
}

/**
 * The entries that left a manifest, the latest departure of each, in patches without context lines. A line that holds
 * only a commit's id starts that commit's patch.
 */
export function departuresIn(patches: string): Departure[] {
  const departures = new Map<string, Departure>();
  for (const patch of patches.split(/^(?=[\da-f]{40,64}$)/m)) {
    const lines = patch.split(/\r?\n/);
    const commit = lines[0] ?? '';
    const removed: Departure[] = [];
    const added = new Set<string>();
    let path = '';
    for (const line of lines) {
      if (/^(?:--- a|\+\+\+ b)\//.test(line)) path = isListing(line.slice(6).trimEnd()) ? line.slice(6).trimEnd() : '';
      else if (path === '' || line.length > 2000) continue;
      else if (line.startsWith('+')) for (const { name } of entriesOn(line.slice(1), path)) added.add(name);
      else if (line.startsWith('-'))
        removed.push(...entriesOn(line.slice(1), path).map((it) => ({ ...it, path, commit })));
    }
    for (const entry of removed)
      if (!added.has(entry.name) && !departures.has(entry.name)) departures.set(entry.name, entry);
  }
  return [...departures.values()];
}
