import { posix } from 'node:path';
import { distance } from 'fastest-levenshtein';
import { claimAt, type Finder, inCommit, type Outcome, quote, spanAt, type Subject, unknown } from './candidate';
import { commandsIn } from './commands';
import { type Evidence, folderOf, isVendored, lastPart } from './evidence';
import { type Invocation, invocationsOf } from './invocations';
import { isPlaceholder } from './mentions';
import type { Claim } from './model';
import { excuse, excuseForUnseen, stanceAt } from './stance';
import { readJustfile, readMakefile, readPackageScripts, type Targets } from './targets';

/** Package scripts, make targets and just recipes. */
export const findScripts: Finder = (passages, subject) => {
  const parsed = new Map<string, Promise<Manifest>>();
  return commandsIn(passages)
    .flatMap(invocationsOf)
    .map((invocation) => {
      const { command, name, runner } = invocation;
      const isFurther = runner === 'make' && invocationsOf(command)[0]?.name !== name;
      const start = isFurther ? name.offset : (command.words[0]?.offset ?? 0);
      const claim = claimAt(
        'script',
        command.passage,
        start,
        command.passage.text.slice(start, name.offset + name.text.length),
      );
      return {
        claim,
        test(evidence) {
          const load = (path: string) => {
            const manifest = parsed.get(path) ?? loadManifest(path, RUNNERS[runner].read, evidence);
            parsed.set(path, manifest);
            return manifest;
          };
          return judgeScript({ invocation, claim, subject, evidence, load });
        },
      };
    });
};

const RUNNERS = {
  package: { files: ['package.json'], noun: 'script', read: readPackageScripts },
  make: { files: ['Makefile', 'makefile', 'GNUmakefile'], noun: 'target', read: readMakefile },
  just: { files: ['justfile', 'Justfile', '.justfile'], noun: 'recipe', read: readJustfile },
} as const;

/** Names that no dependency is likely to install a program under. */
const USUAL =
  /^(?:dev|start|build|test|lint|format|fmt|typecheck|type-check|preview|clean|watch|e2e|coverage|release|generate|migrate|seed|docs)$|:/;

interface Manifest extends Pick<Targets, 'bodies' | 'mayHave'> {
  readonly path: string;
  readonly text: string;
}

interface Case {
  readonly invocation: Invocation;
  readonly claim: Claim;
  readonly subject: Subject;
  readonly evidence: Evidence;
  readonly load: (path: string) => Promise<Manifest>;
}

async function judgeScript(facts: Case): Promise<Outcome> {
  const { invocation, claim, evidence, subject, load } = facts;
  const { files, noun } = RUNNERS[invocation.runner];
  const name = invocation.name.text;
  const has = ({ bodies }: Manifest) => bodies.has(name);
  const match = ({ path }: Manifest): Outcome => ({
    kind: 'match',
    evidence: `${quote(path)} has the ${noun} ${quote(name)}.`,
    path,
  });

  const meant = await manifestsMeant(facts);
  const own = meant?.find(has);
  if (own) return match(own);
  if (!meant) return unknown('It is run in a folder that the project does not have.');
  const stance = stanceAt(invocation.command.passage, claim.span);
  const excused = excuse(stance);
  if (excused) return unknown(excused);
  const [manifest] = meant;
  if (meant.some((each) => each.mayHave(name)) || (await isBuiltIn(facts, manifest)))
    return unknown(`The ${noun} may exist without being named in ${files[0]}.`);

  const earlier = manifest && (await formerBody(facts, manifest));
  // Without a `cd` on its own line, a command may well be meant for another of the project's manifests.
  const isPlaced =
    invocation.workspace !== undefined ||
    invocation.folder !== invocation.command.folder ||
    invocation.command.isPlaced;
  const other = isPlaced ? undefined : (await Promise.all((await allManifests(facts)).map(load))).find(has);
  if (other && (!earlier || isNamedNearby(invocation, other.path)))
    return manifest ? unknown(`Only ${quote(other.path)} has it.`) : match(other);
  if (!manifest) return judgeWithoutManifest(facts);
  if (!earlier) {
    const unseen = excuseForUnseen({
      ...stance,
      planned: stance.planned && /\b(?:add|create|set up|write)\b/i.test(invocation.command.passage.prose),
    });
    if (unseen ?? isPlaceholder(name)) return unknown(unseen ?? 'It is a placeholder.');
    if (invocation.mayBeProgram && (!USUAL.test(name) || manifest.text.includes(`"${name}"`)))
      return unknown('It may be a program that a dependency installs.');
    if (subject.genre !== 'message' && /^(?:script|command|target|task|recipe)s?$/.test(name)) return undefined;
  }

  const heirs = [...manifest.bodies].filter(
    ([heir, body]) => body !== '' && body === earlier?.body && !earlier.names.has(heir),
  );
  const heir = heirs.length === 1 ? heirs[0]?.[0] : undefined;
  const known = heir ?? closest(name, [...manifest.bodies.keys()]);
  const detail = heir
    ? `; it was renamed to ${quote(heir)} ${inCommit(earlier?.commit)}.`
    : `${earlier ? `; it was removed ${inCommit(earlier.commit)}` : ''}.${other ? ` ${quote(other.path)} has one.` : known ? ` Did you mean ${quote(known)}?` : ''}`;
  const span = spanAt(invocation.command.passage, invocation.name.offset, name);
  const run = /^npm (?:test|start|stop)$/.test(claim.text) ? 'run ' : '';
  return {
    ...{ kind: 'mismatch', known, source: manifest.path, info: stance.past },
    evidence: `${quote(claim.text)}: ${quote(manifest.path)} has no such ${noun}${detail}`,
    fix:
      known && /^[\w:.-]+$/.test(known)
        ? { span, text: run + known, safe: heir !== undefined && !stance.past }
        : undefined,
  };
}

/** Undefined when the command is run somewhere unknown. */
async function manifestsMeant(facts: Case): Promise<Manifest[] | undefined> {
  const { invocation, subject, evidence, load } = facts;
  const { folder, workspace, runner } = invocation;
  if (workspace !== undefined) {
    const all = await Promise.all((await allManifests(facts)).map(load));
    const wanted = workspace.replace(/^\.\/|\/$/g, '');
    const picked = all.filter(
      ({ path, text }) => folderOf(path) === `${wanted}/` || /"name": ?"([^"]*)"/.exec(text)?.[1] === wanted,
    );
    return picked.length > 0 ? picked : all;
  }
  const starts =
    folder === undefined
      ? [subject.folder]
      : [subject.folder, ''].map((base) => posix.join(base, folder, '/').replace(/^\.\/$/, ''));
  const start = starts.find((path) => !/^\.\.\/|^\//.test(path) && evidence.entry(path) === 'folder');
  if (start === undefined) return undefined;
  const paths: string[] = [];
  for (let at = start; ; at = folderOf(at)) {
    paths.push(...RUNNERS[runner].files.map((file) => at + file).filter((path) => evidence.entry(path) === 'file'));
    if (at === '' || (folder !== undefined && (paths.length > 0 || runner === 'make'))) break;
  }
  return Promise.all(paths.map(load));
}

async function allManifests({ invocation, evidence }: Case): Promise<string[]> {
  const names = new Set(RUNNERS[invocation.runner].files.map((file) => file.toLowerCase()));
  const paths = (await Promise.all([...names].map((name) => evidence.named(name)))).flat();
  return paths.filter((path) => names.has(lastPart(path).toLowerCase()) && !isVendored(path)).slice(0, 300);
}

async function loadManifest(
  path: string,
  read: (text: string) => Targets,
  evidence: Evidence,
  depth = 0,
): Promise<Manifest> {
  const text = await evidence.read(path);
  if (text === undefined || depth > 2) return { path, text: '', bodies: new Map(), mayHave: () => true };
  const own = read(text);
  const paths = own.includes.slice(0, 20).map((include) => posix.join(folderOf(path), include));
  const parts = [own, ...(await Promise.all(paths.map((each) => loadManifest(each, read, evidence, depth + 1))))];
  return {
    path,
    text,
    bodies: new Map(parts.flatMap(({ bodies }) => [...bodies])),
    mayHave: (name) => parts.some((part) => part.mayHave(name)),
  };
}

/** `npm start` falls back on server.js, and make has rules of its own for a file that has a source. */
async function isBuiltIn(
  { invocation: { runner, name }, evidence }: Case,
  manifest: Manifest | undefined,
): Promise<boolean> {
  const beside = (file: string) => evidence.entry(folderOf(manifest?.path ?? '') + file) === 'file';
  if (runner === 'package') return name.text === 'start' && beside('server.js');
  return (
    runner === 'make' &&
    (['', '.c', '.cpp'].some((extension) => beside(name.text + extension)) ||
      (manifest !== undefined && (await evidence.isIgnored(manifest.path))))
  );
}

async function formerBody({ invocation: { runner, name }, evidence }: Case, { path }: Manifest) {
  const earlier = await evidence.before(path, runner === 'package' ? `"${name.text}"` : `${name.text}:`);
  const names = earlier && RUNNERS[runner].read(earlier.text).bodies;
  const body = names?.get(name.text);
  return earlier && names && body !== undefined ? { commit: earlier.commit, body, names } : undefined;
}

function isNamedNearby({ command: { passage } }: Invocation, path: string): boolean {
  const folder = lastPart(folderOf(path)).toLowerCase();
  const nearby = [passage.text, passage.lead?.text, passage.section?.title, passage.section?.parent?.title];
  return nearby.some((text) => text?.toLowerCase().includes(folder));
}

async function judgeWithoutManifest({ invocation, claim, subject, evidence }: Case): Promise<Outcome> {
  const { files } = RUNNERS[invocation.runner];
  const source = "the project's files";
  const gone = (await evidence.gone(files[0].toLowerCase())).find(({ path }) =>
    files.some((file) => path === subject.folder + file || path === file),
  );
  const isGenerated =
    ['CMakeLists.txt', 'configure', 'configure.ac'].some((file) => evidence.entry(file)) &&
    invocation.runner === 'make';
  if (isGenerated || (!gone && subject.genre !== 'message')) return unknown(`The project has no ${files[0]} there.`);
  const cause = gone ? `${quote(gone.path)} was deleted ${inCommit(gone.commit)}` : `the project has no ${files[0]}`;
  return {
    kind: 'mismatch',
    evidence: `${quote(claim.text)}: ${cause}.`,
    source,
    info: stanceAt(invocation.command.passage, claim.span).past,
  };
}

function closest(name: string, names: readonly string[]): string | undefined {
  const near = names.filter((other) => distance(name, other) <= Math.min(2, name.length / 3));
  return near.sort((a, b) => distance(name, a) - distance(name, b))[0];
}
