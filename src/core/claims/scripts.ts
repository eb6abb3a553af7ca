import { distance } from 'fastest-levenshtein';
import {
  claimAt,
  type Contradiction,
  finder,
  inCommit,
  type Proof,
  quote,
  spanAt,
  type Subject,
  unknown,
} from './candidate';
import { commandsIn } from './commands';
import { type Evidence, folderOf, lastPart } from './evidence';
import { type Invocation, invocationsOf, namedIn } from './invocations';
import { type Manifest, manifestsOf, RUNNERS } from './manifests';
import { isPlaceholder } from './mentions';
import type { Claim } from './model';
import { asOf, excuse, type Stance, stanceAt } from './stance';
import { isIllustration, mayTellOfIt, whenWritten } from './written';

/** Package scripts, make targets and just recipes. */
export const findScripts = finder(
  (passages) => {
    const named = passages.flatMap(namedIn).map((invocation) => [invocation]);
    return [...commandsIn(passages).map(invocationsOf), ...named].flatMap((invocations) =>
      invocations.map((invocation, index) => {
        const { command, name } = invocation;
        // The first target is quoted with its command, and any further one alone.
        const start = index > 0 ? name.offset : (command.words[0]?.offset ?? 0);
        const text = command.passage.text.slice(start, name.offset + name.text.length);
        return { invocation, claim: claimAt('script', command.passage, start, text) };
      }),
    );
  },
  (found, subject, evidence) => judgeScript({ ...found, subject, evidence }),
);

interface Case {
  readonly invocation: Invocation;
  readonly claim: Claim;
  readonly subject: Subject;
  readonly evidence: Evidence;
}

/** A target as it last was. */
interface Former {
  readonly commit: string;
  readonly bodies: ReadonlyMap<string, string>;
}

async function judgeScript(it: Case): Promise<Proof> {
  const { invocation, claim, subject } = it;
  const {
    command,
    runner,
    name: { text: name },
  } = invocation;
  const manifests = manifestsOf(it.evidence)[runner];
  const { noun } = RUNNERS[runner];
  const has = ({ bodies }: Manifest) => bodies.has(name);
  const match = ({ path }: Manifest): Proof => ({
    kind: 'match',
    evidence: `${quote(path)} has the ${noun} ${quote(name)}.`,
    path,
  });

  const isPlaced = command.isPlaced || invocation.workspace !== undefined || invocation.folder !== command.folder;
  const meant = await manifests.meantBy(invocation, subject.folder);
  // An earlier line's `cd` to an unknown folder usually enters the clone itself.
  const nearest =
    meant ?? (isPlaced ? [] : ((await manifests.meantBy({ ...invocation, folder: undefined }, subject.folder)) ?? []));
  const own = nearest.find(has);
  if (own) return match(own);

  const stance = stanceAt(command.passage, claim.span);
  const excused = excuse(stance);
  if (excused) return excused;
  const [manifest] = nearest;
  const former = manifest && (await formerIn(it, manifest));
  if (invocation.isNamedOnly && !former) return undefined;
  if (!meant && !former) return unknown('It is run in a folder that the project does not have.');
  if (nearest.some((each) => each.mayHave(name)) || (await isBuiltIn(it, manifest)))
    return unknown(`The ${noun} may exist without being named.`);

  const other = isPlaced ? undefined : (await manifests.all()).find(has);
  if (other && (!manifest || isNamedNearby(invocation, other.path))) return match(other);
  // A line from after the script left this manifest means the one that has it.
  const age = other && former && (await whenWritten({ ...command, claim }, former.commit, subject, it.evidence));
  if (other && (!former || age === 'since' || age === 'touched')) return unknown(`Only ${quote(other.path)} has it.`);
  if (!manifest) return judgeWithoutManifest(it, stance);
  const doubt = former ? undefined : doubtAboutUnseen(invocation, stance, manifest);
  if (doubt) return doubt;
  const missing = await describeMissing(it, stance, manifest, former);
  const isLikely = former
    ? await mayTellOfIt({ ...command, claim }, former.commit, subject, it.evidence)
    : subject.genre === 'guide';
  return isLikely || isIllustration({ ...command, claim }, stance, subject) ? { ...missing, info: true } : missing;
}

/** Names that no dependency is likely to install a program under. */
const USUAL =
  /^(?:dev|start|serve|build|test|lint|format|fmt|typecheck|type-check|preview|clean|watch|e2e|coverage|release|generate|migrate|seed|docs)$|:/;

/** A list such as "`npm test`, `pytest`, `go test`". */
const OTHER_TOOLS = /`, `(?:(?:cargo|go|mvn|gradle|dotnet) (?:build|test)|pytest)`/;

function doubtAboutUnseen(
  { name: { text: name }, command, mayBeProgram }: Invocation,
  stance: Stance,
  manifest: Manifest,
) {
  if (stance.planned && /\b(?:add|create|set up|write|(?<!(?:which|this|it) )will|make)\b/i.test(command.passage.prose))
    return unknown('It is part of a plan.', stance.planned);
  if (stance.perhapsForeign) return unknown('It may belong to another project.', stance.perhapsForeign);
  if (isPlaceholder(name) || /^(?:script|command|target|task|recipe)s?$/.test(name) || stance.example)
    return unknown('It is an example.', stance.example ?? 'placeholder');
  if (OTHER_TOOLS.test(command.passage.text))
    return unknown('It is one of several ways to do it in any project.', 'one-of-many');
  if (mayBeProgram && (!USUAL.test(name) || manifest.text.includes(`"${name}"`)))
    return unknown('It may be a program that a dependency installs.', 'may-be-a-program');
  return undefined;
}

async function describeMissing(
  { invocation, claim, subject, evidence }: Case,
  stance: Stance,
  manifest: Manifest,
  former: Former | undefined,
): Promise<Contradiction> {
  const { command, runner, name } = invocation;
  const heir = former && heirOf(name.text, former, manifest);
  const known = heir ?? closest(name.text, [...manifest.bodies.keys()]);
  const fate = former ? `; it was ${heir ? `renamed to ${quote(heir)}` : 'removed'} ${inCommit(former.commit)}` : '';
  const guess = known && !heir ? ` Did you mean ${quote(known)}?` : '';
  const run = /^npm (?:test|start|stop)$/.test(claim.text) ? 'run ' : '';
  const span = spanAt(command.passage, name.offset, name.text);
  const written = heir && (await whenWritten({ passage: command.passage, claim }, former.commit, subject, evidence));
  return {
    kind: 'mismatch',
    rule: former ? 'script-removed' : 'no-such-script',
    known,
    source: manifest.path,
    ...asOf(stance),
    evidence: `${quote(claim.text)}: ${quote(manifest.path)} has no such ${RUNNERS[runner].noun}${fate}.${guess}`,
    fix:
      known && /^[\w:.-]+$/.test(known)
        ? { span, text: run + known, safe: written === 'before' && !stance.past }
        : undefined,
  };
}

/** The one new target that runs what the old one did. */
function heirOf(name: string, former: Former, manifest: Manifest): string | undefined {
  const body = former.bodies.get(name);
  const heirs = [...manifest.bodies].filter(([heir, own]) => own !== '' && own === body && !former.bodies.has(heir));
  return heirs.length === 1 ? heirs[0]?.[0] : undefined;
}

function closest(name: string, names: readonly string[]): string | undefined {
  const near = names.filter((other) => distance(name, other) <= Math.min(2, name.length / 2));
  return near.sort((a, b) => distance(name, a) - distance(name, b))[0];
}

async function formerIn(
  { invocation: { runner, name }, evidence }: Case,
  { path }: Manifest,
): Promise<Former | undefined> {
  const earlier = await evidence.before(path, runner === 'package' ? `"${name.text}"` : `${name.text}:`);
  const bodies = earlier && RUNNERS[runner].read(earlier.text).bodies;
  return earlier && bodies?.has(name.text) ? { commit: earlier.commit, bodies } : undefined;
}

/** `npm start` falls back on server.js. Make has its own rules for a file with a source, and its file can be generated. */
async function isBuiltIn(
  { invocation: { runner, name }, evidence }: Case,
  manifest: Manifest | undefined,
): Promise<boolean> {
  const isBeside = (file: string) => evidence.entry(folderOf(manifest?.path ?? '') + file) === 'file';
  if (runner !== 'make') return runner === 'package' && name.text === 'start' && isBeside('server.js');
  if (!manifest) return ['CMakeLists.txt', 'configure', 'configure.ac'].some(isBeside);
  return ['', '.c', '.cpp'].some((extension) => isBeside(name.text + extension)) || evidence.isIgnored(manifest.path);
}

function isNamedNearby({ command: { passage } }: Invocation, path: string): boolean {
  const folder = lastPart(folderOf(path)).toLowerCase();
  const nearby = [passage.text, passage.lead?.text, passage.section?.title, passage.section?.parent?.title];
  return nearby.some((text) => text?.toLowerCase().includes(folder));
}

async function judgeWithoutManifest({ invocation, claim, subject, evidence }: Case, stance: Stance): Promise<Proof> {
  const [file] = RUNNERS[invocation.runner].files;
  const gone = (await evidence.gone(file.toLowerCase())).find(({ path }) =>
    ['', subject.folder].includes(folderOf(path)),
  );
  if (!gone && (subject.genre !== 'message' || stance.planned)) return unknown(`The project has no ${file} there.`);
  const cause = gone ? `${quote(gone.path)} was deleted ${inCommit(gone.commit)}` : `the project has no ${file}`;
  return {
    kind: 'mismatch',
    evidence: `${quote(claim.text)}: ${cause}.`,
    source: "the project's files",
    rule: 'no-manifest',
    info: asOf(stance).info || subject.genre === 'guide',
  };
}
