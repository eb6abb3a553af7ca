import { matters, mayDeclareKind } from '../../../src/core/check/candidate';
import { hiddenFindings } from '../../../src/core/check/hidden';
import { secretFindings } from '../../../src/core/check/secrets';
import { silencer } from '../../../src/core/check/silence';
import { declaredIn, isCode, isTest, removalsIn, usagesIn } from '../../../src/core/claims/definitions';
import { departuresIn, entriesOn } from '../../../src/core/claims/departures';
import { MANIFESTS } from '../../../src/core/claims/dependencies';
import { folderOf, isBankLog, isSample, isVendored, lastPart, namesOf } from '../../../src/core/claims/evidence';
import { importsOf } from '../../../src/core/claims/imports';
import { readKnown } from '../../../src/core/claims/known';
import { isPlaceholder, isStandIn, mentionsIn } from '../../../src/core/claims/mentions';
import { namesFolder, passagesOf } from '../../../src/core/claims/passages';
import { countArguments } from '../../../src/core/claims/signatures';
import { readJustfile, readMakefile } from '../../../src/core/claims/targets';
import { TOOLCHAINS } from '../../../src/core/claims/toolchains';
import { treesIn } from '../../../src/core/claims/trees';
import { findCandidates, judge } from '../../../src/core/claims/verdicts';
import { parseDocument } from '../../../src/core/document/parse';
import { findSecrets } from '../../../src/core/text/secrets';

const COMMIT = 'c'.repeat(40);
const KNOWN = readKnown({ roster: ['Ana'], glossary: { ports: { GLOSS: 9292 }, constants: { RATE: 5, PI: 3.14159 } } });
const passages = (text) => passagesOf(parseDocument(text));
const patchOf = (path, text) => `${COMMIT}\n--- a/${path}\n+++ b/${path}\n${text.replace(/^/gm, '-')}\n`;

/**
 * A project in memory, since each example is judged many times. Its parts are joined by +: `path = text` is a file,
 * `-path = text` one as it was before the last commit, and `@name` a branch that has been merged.
 */
function project(parts: string, text: string) {
  const entries = parts.split(' + ').map((part) => [...part.split(/ = (.*)/s), '']);
  const marked = (mark) => new Map(entries.flatMap(([path, own]) => (path[0] === mark ? [[path.slice(1), own]] : [])));
  const [files, old] = [new Map(entries.filter(([path]) => /^[^-@]/.test(path)) as [string, string][]), marked('-')];
  const withFolders = (paths) => [
    ...new Set<string>(
      [...paths].flatMap(function up(path) {
        return path ? [path, ...up(folderOf(path))] : [];
      }),
    ),
  ];
  const paths = withFolders(files.keys());
  const lines = [...files].flatMap(([path, own]) =>
    isCode(path) ? own.split('\n').map((line) => ({ path, text: line })) : [],
  );
  const patches = [...old].map(([path, own]) => patchOf(path, own)).join('');
  const answers = {
    read: (path) => files.get(path),
    named: (name) => paths.filter((path) => namesOf(path).includes(name)),
    gone: (name) =>
      withFolders(old.keys()).flatMap((path) =>
        namesOf(path).includes(name) && !paths.includes(path) ? { path, commit: COMMIT } : [],
      ),
    before: (path, word) => (old.get(path)?.includes(word) ? { commit: COMMIT, text: old.get(path) } : undefined),
    linesBefore: () => text.split('\n'),
    refs: () => ({ branches: new Set(marked('@').keys()), tags: new Set(), defaultBranch: 'default', complete: true }),
    isMerged: () => true,
    usage: (word) => usagesIn(lines, [word]).get(word),
    removal: (word) => removalsIn(patches, [word]).get(word),
    subcommands: () => lines,
    departures: () => departuresIn(patches),
    ...Object.fromEntries(
      ['movedTo', 'isIgnored', 'mergeOf', 'hasCommit', 'similar'].map((name) => [name, () => undefined]),
    ),
  };
  return {
    history: 'full',
    prefix: '',
    entry: (path) =>
      files.has(path) ? 'file' : path === '' || paths.includes(path.replace(/\/?$/, '/')) ? 'folder' : undefined,
    children: (folder) => paths.filter((path) => folderOf(path) === folder).map(lastPart),
    isLink: () => false,
    isInRepository: () => false,
    ...Object.fromEntries(
      Object.entries(answers).map(([name, answer]) => [name, (...all) => Promise.resolve(answer(...all))]),
    ),
  };
}

/** A text with its ‹claim› marked, and after ⇐ more parts of the project. The argument is the text's file, and other parts. AGENTS.md has no glossary. */
function claimsIn(example, argument = 'CLAUDE.md') {
  const [[marked, ...own], [path, ...shared]] = [example.split(' ⇐ '), argument.split(' ⇐ ')];
  const [text, start, end] = [marked.replace(/[‹›]/g, ''), marked.indexOf('‹'), marked.indexOf('›') - 1];
  const genre = { message: 'message', 'HANDSHAKE.md': 'handshake' }[path] ?? 'context';
  const subject = { path, folder: folderOf(path), genre, known: path === 'AGENTS.md' ? readKnown({}) : KNOWN };
  const parts = [...shared, ...own].join(' + ').replaceAll('⏎', '\n');
  return {
    candidates: findCandidates(passages(text), subject),
    subject,
    start,
    end,
    evidence: () => project(parts, text),
  };
}

function kindsOf(example, argument) {
  const { candidates, start, end } = claimsIn(example, argument);
  const exact = candidates.filter(({ claim: { span } }) => span.start === start && span.end === end);
  return exact.map(({ claim }) => claim.kind);
}

/** The first kind of claim that exactly the marked words may be. Nearly any word may be a dependency. */
export const found = (example, argument) => kindsOf(example, argument).find((kind) => kind !== 'dependency');
export const mayBeDependency = (example) => kindsOf(example, undefined).includes('dependency');

export async function verdict(example, argument) {
  const { candidates, subject, start, end, evidence } = claimsIn(example, argument);
  const over = candidates.filter(({ claim: { span } }) => span.start < end && start < span.end);
  const [judged] = await judge(over, subject, evidence, () => new Promise(() => undefined));
  return judged && ('info' in judged.verdict && judged.verdict.info ? 'info' : judged.verdict.kind);
}

export async function fix(example, argument) {
  const { candidates, subject, evidence } = claimsIn(example, argument);
  const [judged] = await judge(candidates, subject, evidence, () => new Promise(() => undefined));
  return judged.verdict.fix?.text;
}

export const shape = (name) => mentionsIn(passages(`\`${name}\``)[0])[0]?.shape;
export const placeholder = isPlaceholder;
export const standIn = isStandIn;
export const sortOfPath = (path) =>
  isVendored(path) ? 'vendored' : isSample(path) ? 'sample' : isTest(path) ? 'test' : '';
export const bankLog = isBankLog;
export const isTestPath = isTest;
export const lastInTree = (text) => [...treesIn(passages(text)).values()].flat().at(-1)?.path;
export const namesApi = (text) => namesFolder(passages(text)[0], 'packages/api/');

export const usage = (text, name) => usagesIn([{ path: 'a.ts', text }], [name]).get(name)?.as;
export const isSet = (text, name) => usagesIn([{ path: 'a.ts', text }], [name]).get(name).definitions.length > 0;
export const isOwn = (text, name) => removalsIn(patchOf('a.ts', text), [name]).get(name)?.isMinor === false;
export const declared = (text, kind) => declaredIn(text, kind).join(' ');
export const argumentCount = countArguments;

export const departed = (patch) => departuresIn(`${COMMIT}\n${patch}`).map(({ name }) => name);
export const listed = (line, path) => entriesOn(line, path).map(({ name }) => name);
export const pinned = (text, file) => ({ ...MANIFESTS, ...TOOLCHAINS })[file](text)[0]?.declared;
export const imported = (text) => importsOf('CLAUDE.md', text).length;
export const included = (text) => readMakefile(text).includes;
export const recipes = (text) => [...readJustfile(text).bodies.keys()];

function known(text, heading) {
  return readKnown({}, { path: 'HANDSHAKE.md', document: parseDocument(`## ${heading}\n\n${text}\n`) });
}

export const member = (text) =>
  known(text, 'Crew')
    .roster.flatMap(({ callsign, name, registers }) => [callsign, name ?? [], ...registers].flat())
    .join(' ');

export function entry(text) {
  const { ports, terms } = known(text, 'Tools');
  return ports[0]?.value ?? terms[0].level ?? terms[0].meaning;
}

export const declaresKind = mayDeclareKind;
export const isWatched = matters;
export const isHiddenText = (text) => hiddenFindings(parseDocument(text)).length > 0;
export const isReported = (text) => secretFindings(findSecrets(text), 'context', text).length > 0;

/** The numbers of the lines on which a comment silences findings. */
export function silenced(text) {
  const isSilent = silencer(parseDocument(text));
  return [...text.matchAll(/^.+/gm)]
    .flatMap(({ index: start }, at) => (isSilent('claim-path', { start, end: start + 1 }) ? at + 1 : []))
    .join(' ');
}
