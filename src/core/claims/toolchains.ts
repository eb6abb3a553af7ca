import { matchesIn } from '../text/matches';
import type { Dependency } from './dependencies';

type Reader = (text: string) => Dependency[];

const VERSION = String.raw`v?(\d+(?:\.\d+){0,2})`;
const NAMES: Readonly<Record<string, string>> = {
  nodejs: 'node',
  golang: 'go',
  'eclipse-temurin': 'java',
  openjdk: 'java',
};

/** A version that is fixed, as the first group of a pattern. */
function pinned(name: string, pattern: string): Reader {
  return (text) => matchesIn(text, new RegExp(pattern, 'gm')).map(([, declared = '']) => pin(name, declared));
}

/** The same where the first group is the name. */
function pinnedByName(pattern: string): Reader {
  return (text) =>
    matchesIn(text, new RegExp(pattern, 'gm')).map(([, name = '', declared = '']) =>
      pin(NAMES[name] ?? name, declared),
    );
}

function pin(name: string, declared: string): Dependency {
  return { name, declared, range: declared };
}

/** Code that is compiled for one Java runs on every later one. */
function leastJava(pattern: RegExp): Reader {
  return (text) =>
    matchesIn(text, pattern).map(([, declared = '']) => ({
      name: 'java',
      declared,
      range: `>=${declared}`,
      isLeast: true,
    }));
}

function all(...readers: Reader[]): Reader {
  return (text) => readers.flatMap((read) => read(text));
}

const gradle = all(
  leastJava(/(?:jvmToolchain\(|JavaLanguageVersion\.of\(|JavaVersion\.VERSION_(?:1_)?)(\d+)/g),
  pinned('kotlin', String.raw`kotlin(?:\("jvm"\)|\.jvm["']\)?) version ["']${VERSION}`),
  pinned('spring-boot', String.raw`org\.springframework\.boot["']\)? version ["']${VERSION}`),
  pinnedByName(String.raw`["'][\w.-]+:([\w.-]+):${VERSION}["']`),
);
const dotnet = all(
  (text) =>
    matchesIn(text, /<TargetFrameworks?\b[^>]*>([^<]+)/g).flatMap(([, list = '']) =>
      pinned('.NET', String.raw`net(\d+\.\d)`)(list),
    ),
  pinnedByName(String.raw`<Package(?:Reference|Version) Include="([\w.]+)" Version="${VERSION}"`),
);
const mise = pinnedByName(String.raw`^(node|python|ruby|go|rust|java|bun|deno|pnpm) = ["']${VERSION}["']`);

/** The files that fix a language's or a tool's version, and the manifests of Java and .NET; by name or extension. */
export const TOOLCHAINS: Readonly<Record<string, Reader>> = {
  '.nvmrc': pinned('node', `^${VERSION}`),
  '.node-version': pinned('node', `^${VERSION}`),
  '.python-version': pinned('python', `^${VERSION}`),
  '.ruby-version': pinned('ruby', `^(?:ruby-)?${VERSION}`),
  '.tool-versions': pinnedByName(String.raw`^([\w-]+) +${VERSION}`),
  'mise.toml': mise,
  '.mise.toml': mise,
  'rust-toolchain.toml': pinned('rust', `^channel = "${VERSION}"`),
  Dockerfile: pinnedByName(
    String.raw`^FROM (?:--\S+ )?(?:\S+/)?(node|python|ruby|golang|rust|php|eclipse-temurin|openjdk):${VERSION}`,
  ),
  'build.gradle': gradle,
  'build.gradle.kts': gradle,
  'libs.versions.toml': pinnedByName(String.raw`^([\w-]+) = "${VERSION}[\w.-]*"`),
  'gradle-wrapper.properties': pinned('gradle', `/gradle-${VERSION}-`),
  'pom.xml': all(
    leastJava(/<(?:java\.version|maven\.compiler\.(?:release|source))>(?:1\.)?(\d+)</g),
    pinnedByName(String.raw`<artifactId>([\w.-]+?)(?:-starter-parent)?</artifactId>\s*<version>${VERSION}<`),
    pinnedByName(String.raw`<(?!java\.)([\w-]+)\.version>${VERSION}<`),
  ),
  // No older SDK can build the project.
  'global.json': (text) =>
    pinned('.NET', String.raw`"version": "(\d+\.\d)\.\d{3}`)(text).map((sdk) => ({ ...sdk, isLeast: true })),
  'Directory.Build.props': dotnet,
  'Directory.Packages.props': dotnet,
  '.csproj': dotnet,
};
