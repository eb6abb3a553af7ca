import { parse as parseToml } from 'smol-toml';
import { isRecord, parseJson } from '../data';
import { parseDocument } from '../document/parse';
import { toInline } from '../text/inline';
import { flatten, shorten } from '../text/words';

/** A project's top level: the names in it, and the text of a file by its path. */
export interface TopLevel {
  readonly folder: string;
  readonly names: readonly string[];
  readonly folders: readonly string[];
  read(path: string): string | undefined;
}

/** What a repository says of itself. */
export interface Survey {
  readonly name: string;
  readonly description?: string;
  readonly version?: string;
  readonly stack: readonly string[];
  readonly commands: readonly { readonly command: string; readonly runs?: string }[];
  readonly folders: readonly string[];
  /** Files that assistants load by themselves, with their text. */
  readonly instructions: readonly { readonly path: string; readonly text: string }[];
  readonly contributing?: string;
  readonly issues?: string;
}

export const INSTRUCTION_FILES = ['AGENTS.md', 'CLAUDE.md', 'GEMINI.md', '.github/copilot-instructions.md'];

const STACKS: Record<string, string> = {
  'tsconfig.json': 'TypeScript',
  'package.json': 'Node.js',
  'deno.json': 'Deno',
  'Cargo.toml': 'Rust',
  'go.mod': 'Go',
  'pyproject.toml': 'Python',
  'requirements.txt': 'Python',
  'setup.py': 'Python',
  Gemfile: 'Ruby',
  'composer.json': 'PHP',
  'pom.xml': 'Maven',
  'build.gradle': 'Gradle',
  'build.gradle.kts': 'Gradle',
  'mix.exs': 'Elixir',
  'Package.swift': 'Swift',
  'CMakeLists.txt': 'CMake',
  Dockerfile: 'Docker',
};
const FRAMEWORKS: Record<string, string> = {
  next: 'Next.js',
  react: 'React',
  vue: 'Vue',
  svelte: 'Svelte',
  '@angular/core': 'Angular',
  astro: 'Astro',
  express: 'Express',
  fastify: 'Fastify',
  '@nestjs/core': 'NestJS',
  electron: 'Electron',
  vite: 'Vite',
};
const BUILD_TOOLS = ['svelte', 'astro', 'electron', 'vite'];
const USUAL = ['dev', 'start', 'build', 'test', 'lint', 'typecheck', 'check', 'format', 'fmt'];

export function survey(top: TopLevel): Survey {
  const readmeName = top.names.find((name) => /^readme(?:\.md|\.markdown|\.txt)?$/i.test(name));
  const manifest = readManifest(top);
  const readme = readReadme(readmeName ? (top.read(readmeName) ?? '') : '', text(manifest.description));
  const dependencies = { ...record(manifest.dependencies), ...record(manifest.peerDependencies) };
  // A library's tests may use Express or React; only a compiler is part of the stack from there.
  const uses = (name: string) =>
    name in dependencies || (BUILD_TOOLS.includes(name) && name in record(manifest.devDependencies));
  const stack = [
    ...Object.entries(STACKS).filter(([file]) => top.names.includes(file)),
    ...Object.entries(FRAMEWORKS).filter(([name]) => uses(name)),
  ];
  return {
    name: text(manifest.name) ?? readme.title ?? top.folder,
    description: readme.lead,
    version: text(manifest.version),
    stack: [...new Set(stack.map(([, name]) => name))],
    commands: [...scripts(top, manifest), ...recipes(top), ...toolchain(top)].slice(0, 10),
    folders: top.folders.filter((name) =>
      /^(?:src|source|lib|pkg|app|apps|packages|cmd|internal|crates|server|client|web|tests?|docs)$/.test(name),
    ),
    instructions: INSTRUCTION_FILES.flatMap((path) => {
      const content = top.read(path);
      return content === undefined ? [] : [{ path, text: content }];
    }),
    contributing: top.names.find((name) => /^contributing\.md$/i.test(name)),
    issues: text(manifest.bugs) ?? text(record(manifest.bugs).url),
  };
}

/** The package's own table in package.json, Cargo.toml, pyproject.toml or composer.json. */
export function readManifest(top: Pick<TopLevel, 'read'>): Record<string, unknown> {
  const json = (path: string) => parseJson(top.read(path) ?? '');
  const toml = (path: string) => {
    try {
      return parseToml(top.read(path) ?? '');
    } catch {
      return {};
    }
  };
  const sources = [
    () => json('package.json'),
    () => toml('Cargo.toml').package,
    () => toml('pyproject.toml').project,
    () => record(toml('pyproject.toml').tool).poetry,
    () => json('composer.json'),
  ];
  for (const source of sources) {
    const table = source();
    if (isRecord(table)) return table;
  }
  return {};
}

/** The line of Current State that gives a manifest's version. */
export function versionLine(version: unknown): string[] {
  const stated = text(version);
  return stated ? [`- Version: ${toInline(shorten(stated, 40))}`] : [];
}

const NO_DESCRIPTION = /\bsponsor|special thanks|\bdonat(?:e|ion)s? (?:to|via|here)|buy me a coffee/i;

/** `stated` is the manifest's description. */
function readReadme(markdown: string, stated: string | undefined): { title?: string; lead?: string } {
  const readme = parseDocument(markdown.slice(0, 20_000));
  const plain = (source: string) =>
    flatten(
      source
        .replace(/\[?!\[[^\]]*\][([][^)\]]*[)\]](?:\][([][^)\]]*[)\]])?/g, '')
        .replace(/\[([^\]]*)\](?:\([^)]*\)|\[[^\]]*\])/g, '$1')
        .replace(/<\/?(?:br|p|div|h\d)\b[^>]*>/gi, ' ')
        .replace(/<[^>]*>|^>|\*\*/gm, ''),
    );
  const opening = readme.blocks.filter(
    ({ section }) => !section || section === readme.sections[0] || section.role === 'identity',
  );
  const leadIn = (...kinds: string[]) =>
    opening
      .filter(({ kind }) => kinds.includes(kind))
      .map(({ span }) => readme.text.slice(span.start, span.end))
      .filter((source) => !NO_DESCRIPTION.test(source.replace(/\[?!\[.*/g, '')))
      .map(plain)
      .find(
        (paragraph) =>
          paragraph.length >= 12 && /\s|\P{ASCII}/u.test(paragraph) && !/^\[|^[:|]| [|·•] |^todo\b/i.test(paragraph),
      );
  // HTML at the top is more often a logo, badges or a sponsor's slogan than a description.
  const lead = leadIn('paragraph', 'quote') ?? stated ?? leadIn('html');
  const sentences = lead && (/^.{40,300}[.!?。](?= |$)/.exec(lead)?.[0] ?? shorten(lead, 300));
  return { title: text(plain(readme.sections.find(({ level }) => level === 1)?.title ?? '')), lead: sentences };
}

function scripts(top: TopLevel, manifest: Record<string, unknown>): Survey['commands'] {
  if (!top.names.includes('package.json')) return [];
  const locked = (['pnpm', 'yarn', 'bun'] as const).find((tool) =>
    top.names.some((name) => new RegExp(`^${tool}[-.]lock`).test(name)),
  );
  const tool = /^(?:npm|pnpm|yarn|bun)(?=@)/.exec(text(manifest.packageManager) ?? '')?.[0] ?? locked ?? 'npm';
  const all = record(manifest.scripts);
  const names = Object.keys(all).filter(
    (name) =>
      /^[\w:.-]+$/.test(name) && !/^(?:pre|post)/.test(name) && !String(all[name]).includes('no test specified'),
  );
  return usualFirst(names).map((name) => ({
    command: tool === 'npm' && (name === 'test' || name === 'start') ? `npm ${name}` : `${tool} run ${name}`,
    runs: text(all[name]),
  }));
}

function recipes(top: TopLevel): Survey['commands'] {
  const tools = { make: /^(?:GNU)?makefile$/i, just: /^\.?justfile$/i };
  return Object.entries(tools).flatMap(([tool, pattern]) => {
    const file = top.names.find((name) => pattern.test(name));
    const targets = [...((file && top.read(file)) ?? '').matchAll(/^([a-z][\w-]*)[ \t]*:(?![:=])/gim)].map(
      (match) => match[1] ?? '',
    );
    return usualFirst([...new Set(targets)]).map((target) => ({ command: `${tool} ${target}` }));
  });
}

function toolchain(top: TopLevel): Survey['commands'] {
  const commands = [
    ...(top.names.includes('Cargo.toml') ? ['cargo build', 'cargo test'] : []),
    ...(top.names.includes('go.mod') ? ['go build ./...', 'go test ./...'] : []),
    ...(top.names.includes('pytest.ini') || top.read('pyproject.toml')?.includes('pytest') ? ['pytest'] : []),
  ];
  return commands.map((command) => ({ command }));
}

function usualFirst(names: readonly string[]): string[] {
  return [...USUAL.filter((name) => names.includes(name)), ...names.filter((name) => !USUAL.includes(name))].slice(
    0,
    6,
  );
}

function record(value: unknown): Record<string, unknown> {
  return isRecord(value) ? value : {};
}

function text(value: unknown): string | undefined {
  return typeof value === 'string' && value.trim() !== '' ? flatten(value) : undefined;
}
