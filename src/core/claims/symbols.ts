import { matchesIn } from '../text/matches';
import { finder, inCommit, lackOfHistory, type Proof, quote, type Subject, unknown } from './candidate';
import { isInUse, isProgram, isSpelled, isTest } from './definitions';
import { type Evidence, lastPart, type Usage } from './evidence';
import { isPlaceholder, mentionsIn } from './mentions';
import { COMPOUND, isInTree, type Name, namesIn } from './names';
import { judgeArguments } from './signatures';
import { asOf, excuse, excuseAmong, excuseForUnseen, type Stance, stanceAt } from './stance';
import { isEntry, isIllustration, isListed, whenWritten } from './written';

/** Functions, types and environment variables. Only one that the code defined, and has lost, is a mismatch. */
export const findSymbols = finder(namesIn, async (it, subject, evidence) => {
  const proof = await judgeSymbol(it, subject, evidence);
  return !it.isGuess || (proof?.kind === 'mismatch' && subject.genre !== 'guide') ? proof : undefined;
});

/** Read by the system, by CI or by a well-known tool, and so there whether or not the code reads them. */
const PLATFORM_VARIABLE =
  /^(?:(?:GITHUB(?!_CLIENT|_APP|_WEBHOOK|_OAUTH)|GH|GIT|RUNNER|XDG|LC|NODE|NPM|CARGO|RUST|PIP|DOCKER|AWS|ANDROID|JAVA|CLAUDE|OTEL)_[A-Z_]+|HTTPS?_PROXY|NO_COLOR)$/;

async function judgeSymbol(it: Name, subject: Subject, evidence: Evidence): Promise<Proof> {
  const { passage, claim, isCalled, sample } = it;
  const name = claim.text;
  const usage = await evidence.usage(name);
  const match: Proof = usage && {
    kind: 'match',
    evidence: `${quote(usage.path)} has ${quote(name)}.`,
    path: usage.path,
  };
  // A variable, a key or a tool's name lives in strings and settings. A function does not.
  if (isInUse(usage) || (isSpelled(usage) && !isCalled && (it.isGuess === true || !/^[A-Z][a-z]/.test(name)))) {
    const wrong = usage && sample?.arguments ? judgeArguments(name, sample.arguments, usage) : undefined;
    return wrong && !excuse(stanceAt(passage, claim.span)) ? { ...wrong, info: subject.genre === 'guide' } : match;
  }
  const doubt = (reason: Proof) => (isSpelled(usage) ? match : sample ? undefined : reason);
  if (PLATFORM_VARIABLE.test(name)) return doubt(unknown('The platform provides it.', 'outside-variable'));
  // Asked before anything else is awaited, so that all names share one pass over history.
  const stance = stanceAt(passage, claim.span);
  const excused = excuseAmong(stance, ['denied', 'foreign']);
  if (excused) return doubt(excused);
  const proof =
    (await judgeRemoved(it, usage, stance, subject, evidence)) ??
    (await judgeUnseen(it, usage, stance, subject, evidence));
  if (proof?.kind !== 'mismatch') {
    const never = unknown('The code does not have it, and history shows no definition of it.', 'never-defined');
    return doubt(proof ?? excuse(stance) ?? lackOfHistory(evidence) ?? never);
  }
  // A guide may be about a library that has the same name, or set a variable for another program.
  const isLikely =
    subject.genre === 'guide' &&
    (sample !== undefined || usage !== undefined || !COMPOUND.test(name) || !/[a-z]/.test(name));
  return isLikely || stance.example === 'sample-of-a-name' || isIllustration(it, stance, subject)
    ? { ...proof, info: true }
    : proof;
}

async function judgeRemoved(
  it: Name,
  usage: Usage | undefined,
  stance: Stance,
  subject: Subject,
  evidence: Evidence,
): Promise<Proof> {
  const { claim, sample } = it;
  const name = claim.text;
  const removal = await evidence.removal(name);
  if (!removal || ((usage !== undefined || sample !== undefined || removal.isMinor) && isTest(removal.path)))
    return undefined;
  const written = await whenWritten(it, removal.commit, subject, evidence);
  // Only a line from the time when the code had the name shows that it is meant, and is no plan to make it.
  const isWeak = (it.isFaint ?? it.isQuoted) === true || removal.isMinor === true || stance.created !== undefined;
  if (isWeak && (written !== 'before' || subject.genre !== 'context')) return undefined;
  // Samples and files of rules make up fields and variables, which any code may once have had.
  const mayBeMadeUp = subject.mayBeBorrowed === true || (it.isFaint === true && it.passage.code !== undefined);
  if (mayBeMadeUp && it.isGuess && /^[a-z]/.test(name)) return undefined;
  if (removal.isMinor && (usage || it.passage.code)) return undefined;
  // A later line may tell of the name's going, or mean a library's. A guide or a sample may mean its reader's.
  const isPlain = subject.genre !== 'guide' && (isListed(it) || (written === 'touched' && isEntry(it)));
  const isLater = (written === 'since' || written === 'touched') && subject.genre !== 'handshake' && !isPlain;
  // A key, a test's helper, a plain word or one that the code still spells may as well be meant in another sense.
  const isVague = removal.isMinor === true || isTest(removal.path) || !COMPOUND.test(name) || isSpelled(usage);
  const isLoose =
    (isVague && !isEntry(it)) ||
    (subject.mayBeBorrowed === true && (removal.isMinor === true || sample !== undefined)) ||
    (usage !== undefined && !COMPOUND.test(name));
  const isLikely = isLater || isLoose;
  const [namesake] = await evidence.named(name.toLowerCase());
  if (namesake !== undefined) return unknown(`It may mean ${quote(namesake)}.`, 'name-of-a-path');

  const { commit, successor } = removal;
  const known = successor !== undefined && isInUse(await evidence.usage(successor)) ? successor : undefined;
  const fate = known ? `became ${quote(known)}` : 'was removed';
  const state = usage ? 'no longer defined' : 'no longer in the code';
  return {
    kind: 'mismatch',
    rule: removal.isMinor ? 'name-removed' : 'definition-removed',
    known,
    source: removal.path,
    info: asOf(stance).info || isLikely,
    evidence: `${quote(name)} is ${state}: it ${fate} ${inCommit(commit)} (${quote(removal.path)}).`,
    fix: known ? { span: claim.span, text: known, safe: false } : undefined,
  };
}

/** A name that history never had is hardly some library's if it is one letter from a long name of the code, or stands among its names. */
async function judgeUnseen(
  it: Name,
  usage: Usage | undefined,
  stance: Stance,
  subject: Subject,
  evidence: Evidence,
): Promise<Proof> {
  const { claim, isCalled, isGuess, sample } = it;
  const name = claim.text;
  if (usage || sample || (isGuess && !isInTree(it.passage)) || isPlaceholder(name) || excuseForUnseen(stance))
    return undefined;
  const isLongCall = isCalled === true && name.length >= 10 && name.split(/_|(?=[A-Z])/).length >= 3;
  const isType = subject.genre !== 'guide' && /^[A-Z].*[a-z]/.test(name) && name.length >= 9;
  const near = isLongCall || isType ? await evidence.similar(name) : undefined;
  const isRecased = near?.toLowerCase() === name.toLowerCase() && near.startsWith(name.charAt(0));
  const known = isLongCall || isRecased ? near : undefined;
  const mismatch = { kind: 'mismatch', known, source: "the project's code", ...asOf(stance) } as const;
  const lacks = `${quote(name)} is not in the code`;
  if (known !== undefined) {
    const fix = { span: claim.span, text: known, safe: false };
    return { ...mismatch, rule: 'near-miss', evidence: `${lacks}. Did you mean ${quote(known)}?`, fix };
  }
  if (isGuess) return undefined;
  const mayBeOwn =
    subject.genre !== 'guide' && evidence.history === 'full' && COMPOUND.test(name) && !/Xx|__/.test(name);
  const peer = mayBeOwn ? await (/[a-z]/.test(name) ? ownPeer : ownVariable)(it, evidence) : undefined;
  return peer === undefined
    ? undefined
    : { ...mismatch, rule: 'not-among-its-peers', evidence: `${lacks}, though ${quote(peer)} beside it is.` };
}

const RUN = /`\w+(?:\([^`]*\))?`(?:(?:, |,? and | ?\/ ?)`\w+(?:\([^`]*\))?`){1,20}/g;

function isHead({ passage, claim }: Name): boolean {
  return /^\s*(?:[-*+|]|\d+\.) +[*`]+$/.test(passage.text.slice(0, claim.span.start - passage.start));
}

/** The file that stands in brackets after a name, has the name in brackets after it, or heads a function's row. */
function fileBeside({ passage, claim, isCalled }: Name): string | undefined {
  const isPaired = (from: number, to: number) =>
    from < to && /^(?:\(\))?`\** \(`$/.test(passage.text.slice(from - passage.start, to - passage.start));
  return mentionsIn(passage).find(
    ({ shape, claim: file }) =>
      shape === 'file' &&
      (isPaired(claim.span.end, file.span.start) ||
        isPaired(file.span.end, claim.span.start) ||
        (isCalled && isHead({ passage, claim: file }))),
  )?.path;
}

/** The other names of its run between commas, or else those that head the other items of its list. */
function listedBeside(it: Name): { names: string[]; isRun: boolean } {
  const { passage, claim, peers = [] } = it;
  const within = ({ claim: { span } }: Name, { index, 0: text }: RegExpExecArray) =>
    span.start > passage.start + index && span.start < passage.start + index + text.length;
  const run = matchesIn(passage.text, RUN).find((each) => within(it, each));
  const isBeside = (other: Name) =>
    run ? within(other, run) : isHead(it) && isHead(other) && other.passage.lead === passage.lead;
  const names = new Set(peers.filter(isBeside).map((other) => other.claim.text));
  names.delete(claim.text);
  return { names: [...names], isRun: run !== undefined };
}

/** What shows that a name is given as the project's own: others of its list that the code defines, or its file. */
async function ownPeer(it: Name, evidence: Evidence): Promise<string | undefined> {
  const { passage, claim, isCalled } = it;
  const { names, isRun } = listedBeside(it);
  const usages = await Promise.all(names.map((name) => evidence.usage(name)));
  const own = names.filter((name, index) => COMPOUND.test(name) && usages[index]?.as === 'definition');
  if (own.length >= (isCalled ? Math.max(1, names.length / 4) : Math.max(2, names.length / 2))) return own[0];
  // Tools, events and keys are named by strings.
  const spelled = names.filter((name, index) => COMPOUND.test(name) && usages[index]?.as === 'string');
  if (!isRun && own.length + spelled.length >= Math.max(3, names.length * 0.6)) return own[0] ?? spelled[0];
  const kin = await definedKin(it, evidence);
  if (kin !== undefined) return kin;
  const isDeclared =
    (isCalled && isHead(it)) ||
    /^`?\** (?:class|interface|struct|trait)\b/.test(passage.text.slice(claim.span.end - passage.start));
  const place =
    fileBeside(it) ??
    (isDeclared ? /[\w./-]+(?:\/|\.\w{1,4})(?!\w)/.exec(passage.section?.title ?? '')?.[0] : undefined);
  const paths = place === undefined ? [] : await evidence.named(lastPart(place).toLowerCase());
  return paths.find((path) => path.endsWith(place ?? '') && (isProgram(path) || path.endsWith('/')));
}

/**
 * A variable of the same list and prefix that the code reads. Where it spells out most of those, it would spell this one
 * too; unless it puts the prefix and a setting's name together.
 */
async function ownVariable(it: Name, evidence: Evidence): Promise<string | undefined> {
  const name = it.claim.text;
  const prefix = name.slice(0, name.indexOf('_') + 1);
  const kin = isHead(it) ? listedBeside(it).names.filter((other) => other.startsWith(prefix)) : [];
  const usages = await Promise.all(kin.map((other) => evidence.usage(other)));
  const read = kin.filter((_, index) => isInUse(usages[index]) || usages[index]?.as === 'string');
  if (read.length < Math.max(2, kin.length / 2)) return undefined;
  const setting = name.slice(prefix.length);
  const parts = await Promise.all([setting, setting.toLowerCase(), name.toLowerCase()].map((it) => evidence.usage(it)));
  return parts.some(isInUse) ? undefined : read[0];
}

/** A type that the code defines, in the same list and with the same last word: `DockerBuilder` is one more like `AppBuilder`. */
async function definedKin(it: Name, evidence: Evidence): Promise<string | undefined> {
  const familyOf = ({ claim }: Name) => /^[A-Z]\w*[a-z]([A-Z][a-z]{2,})$/.exec(claim.text)?.[1];
  const family = isEntry(it) ? familyOf(it) : undefined;
  if (family === undefined) return undefined;
  const kin = (it.peers ?? []).filter((other) => other.passage.lead === it.passage.lead && familyOf(other) === family);
  for (const { claim } of kin) if ((await evidence.usage(claim.text))?.as === 'definition') return claim.text;
  return undefined;
}
