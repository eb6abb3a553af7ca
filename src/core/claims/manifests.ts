import { posix } from 'node:path';
import { oncePer } from './candidate';
import { type Evidence, folderOf, isVendored, lastPart } from './evidence';
import type { Invocation } from './invocations';
import { readJustfile, readMakefile, readPackageScripts, type Targets } from './targets';

export const RUNNERS = {
  package: { files: ['package.json'], noun: 'script', read: readPackageScripts },
  make: { files: ['Makefile', 'makefile', 'GNUmakefile'], noun: 'target', read: readMakefile },
  just: { files: ['justfile', 'Justfile', '.justfile'], noun: 'recipe', read: readJustfile },
} as const;

/** A package.json, Makefile or justfile, with the files that it includes. */
export interface Manifest extends Omit<Targets, 'includes'> {
  readonly path: string;
  readonly text: string;
}

const MOST_MANIFESTS = 300;

export const manifestsOf = oncePer((evidence) => ({
  package: new Manifests(RUNNERS.package, evidence),
  make: new Manifests(RUNNERS.make, evidence),
  just: new Manifests(RUNNERS.just, evidence),
}));

/** The manifests of one runner, each read once. */
class Manifests {
  private readonly loaded = new Map<string, Promise<Manifest>>();
  private everyOne: Promise<Manifest[]> | undefined;

  constructor(
    private readonly runner: (typeof RUNNERS)[Invocation['runner']],
    private readonly evidence: Evidence,
  ) {}

  all(): Promise<Manifest[]> {
    return (this.everyOne ??= this.loadAll());
  }

  /** Those that a command in a text in `home` would use, the nearest first; undefined when it is run elsewhere. */
  async meantBy({ folder, workspace, runner }: Invocation, home: string): Promise<Manifest[] | undefined> {
    if (workspace !== undefined) return this.inWorkspace(workspace.replace(/^\.\/|\/$/g, ''));
    const starts =
      folder === undefined ? [home] : [home, ''].map((base) => posix.join(base, folder, '/').replace(/^\.\/$/, ''));
    const start = starts.find((path) => !/^\.\.\/|^\//.test(path) && this.evidence.entry(path) === 'folder');
    if (start === undefined) return undefined;
    const paths: string[] = [];
    for (let at = start; ; at = folderOf(at)) {
      paths.push(...this.runner.files.map((file) => at + file).filter((path) => this.evidence.entry(path) === 'file'));
      // A nested text may mean any folder above it. After a `cd`, npm and just look upward for the first, and make does not.
      if (at === '' || (folder !== undefined && (paths.length > 0 || runner === 'make'))) break;
    }
    return Promise.all(paths.map((path) => this.load(path)));
  }

  private async inWorkspace(wanted: string): Promise<Manifest[]> {
    const all = await this.all();
    const picked = all.filter(
      ({ path, text }) => folderOf(path) === `${wanted}/` || /"name": ?"([^"]*)"/.exec(text)?.[1] === wanted,
    );
    return picked.length > 0 ? picked : all;
  }

  private async loadAll(): Promise<Manifest[]> {
    const names = new Set(this.runner.files.map((file) => file.toLowerCase()));
    const named = await Promise.all([...names].map((name) => this.evidence.named(name)));
    const paths = named.flat().filter((path) => names.has(lastPart(path).toLowerCase()) && !isVendored(path));
    return Promise.all(paths.slice(0, MOST_MANIFESTS).map((path) => this.load(path)));
  }

  private load(path: string, depth = 0): Promise<Manifest> {
    const key = `${depth} ${path}`;
    const manifest = this.loaded.get(key) ?? this.read(path, depth);
    this.loaded.set(key, manifest);
    return manifest;
  }

  /** The files of an include such as `build/*.mk`. */
  private expand(path: string): string[] {
    const [, folder = '', ending] = /^((?:\w[\w.-]*\/)*)\*(\.\w+)$/.exec(path) ?? [];
    const names = ending ? this.evidence.children(folder).filter((name) => name.endsWith(ending)) : [];
    return names.length > 0 ? names.map((name) => folder + name) : [path];
  }

  /** One that cannot be read may hold anything. */
  private async read(path: string, depth: number): Promise<Manifest> {
    const text = depth > 2 || path.startsWith('../') ? undefined : await this.evidence.read(path);
    if (text === undefined) return { path, text: '', bodies: new Map(), mayHave: () => true };
    const own = this.runner.read(text);
    const files = own.includes.flatMap((file) => this.expand(posix.join(folderOf(path), file)));
    const included = files.slice(0, 40).map((file) => this.load(file, depth + 1));
    const parts = [own, ...(await Promise.all(included))];
    const bodies = new Map(parts.flatMap((part) => [...part.bodies]));
    return { path, text, bodies, mayHave: (name) => parts.some((part) => part.mayHave(name)) };
  }
}
