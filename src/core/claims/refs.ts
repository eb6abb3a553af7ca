import { isHandoff } from '../document/classify';
import { matchesIn } from '../text/matches';
import {
  type Candidate,
  claimAt,
  type Finder,
  inCommit,
  lackOfHistory,
  type Proof,
  quote,
  type Subject,
  unknown,
} from './candidate';
import { commandsIn } from './commands';
import { isInUse } from './definitions';
import type { Evidence } from './evidence';
import { isPlaceholder } from './mentions';
import type { Claim } from './model';
import { COMPOUND } from './names';
import type { Passage } from './passages';
import { excuse, excuseAmong, excuseForUnseen, stanceAt } from './stance';
import { BRANCH_WORDING, ID_WORDING } from './wording/refs';
import { readWording } from './wording/rule';

/** Branches, tags and commits. */
export const findRefs: Finder = (passages, { genre, mayBeBorrowed, path }) => {
  // A guide's branches and ids are examples.
  if (genre === 'guide') return [];
  const prose = passages.filter(({ code }) => !code);
  const checkouts = commandsIn(passages).flatMap(({ passage, words: [git, verb, name, more] }) => {
    const isCheckout = git?.text === 'git' && /^(?:checkout|switch)$/.test(verb?.text ?? '') && !more;
    return isCheckout && name && TOPIC.test(name.text) && REF_NAME.test(name.text)
      ? [branchAt(passage, name.offset, name.text, 'named')]
      : [];
  });
  const branches = prose.flatMap(branchesIn);
  // Notes give today's branch first, and further down the ones that earlier work was done on.
  // A file of rules has no work of today.
  // Standing instructions may name a branch of someone's own clone, or the one that they were written on.
  const isToday = ({ passage, claim }: Branch) =>
    isHandoff(path) || readWording(BRANCH_WORDING, passage, claim.span).atWork !== undefined;
  const isEarlier = (it: Branch) =>
    genre === 'context' && (mayBeBorrowed === true || it.claim.text !== branches[0]?.claim.text || !isToday(it));
  const tests = [...branches, ...checkouts].map((it) => ({
    claim: it.claim,
    test: (evidence: Evidence) => judgeBranch(it, !checkouts.includes(it) && isEarlier(it), evidence),
  }));
  return [...prose.flatMap((passage) => [...commitsIn(passage, genre), ...tagsIn(passage)]), ...tests];
};

interface Branch {
  readonly passage: Passage;
  readonly claim: Claim;
  readonly cue: 'named' | 'likely' | 'possible';
}

const REF_NAME = /^\w[\w./#+-]{0,150}\w$/;
const TOPICS =
  'feat|features?|fix|bugfix|hotfix|chore|refactor|release|wip|spike|exp|experiment|claude|codex|copilot|cursor|dependabot';
const TOPIC = new RegExp(`^(?:origin/)?(?:${TOPICS})/`);
const WORDS = /`[^`\s]{1,150}`|(?<![\w/.`-])\w[\w./#+-]{0,150}\w(?![\w/`<{*-])/g;
const CUES = String.raw`\bbranch(?:es?)?|\bchecked out|ブランチ|分支|\brama`;
const BRANCH_BEFORE = new RegExp(String.raw`(?:${CUES})(?: (?:is|name|named|called))?([\s*:：=|(]{1,8})$`, 'i');
const MAY_NAME_BRANCH = new RegExp(String.raw`${CUES}|\b(?:${TOPICS})/`, 'i');

function branchesIn(passage: Passage): Branch[] {
  const { text } = passage;
  if (!MAY_NAME_BRANCH.test(text)) return [];
  return matchesIn(text, WORDS).flatMap(({ index, 0: word }) => {
    const isCode = word.startsWith('`');
    const name = isCode ? word.slice(1, -1) : word;
    const before = text.slice(Math.max(0, index - 40), index);
    const gap = BRANCH_BEFORE.exec(before)?.[1];
    const isFollowed = /^\** branch\b(?! (?:of|in|is taken))/.test(
      text.slice(index + word.length, index + word.length + 20),
    );
    const isCued = gap !== undefined || isFollowed;
    if (
      (!isCued && !TOPIC.test(name)) ||
      !REF_NAME.test(name) ||
      /\.[a-z]{1,4}$|\.\./.test(name) ||
      /^[\da-f]{7,}$|^HEAD$/.test(name)
    )
      return [];
    // In prose, "branch protection" and "the default branch" name none.
    const isLabelled =
      /[:：]/.test(gap ?? '') &&
      /^[\s*.]*(?:$|[\n(,|])/.test(text.slice(index + word.length, index + word.length + 10)) &&
      /^[a-z]/.test(name);
    if (
      !isCode &&
      !TOPIC.test(name) &&
      !isLabelled &&
      !(gap !== undefined && /[/-]/.test(name)) &&
      !/^(?:main|master|develop)$/.test(name)
    )
      return [];
    const isSure = isCode || TOPIC.test(name) || isLabelled || /\bon (?:the )?branch\W+$/i.test(before);
    const cue =
      isCued && isSure
        ? 'named'
        : TOPIC.test(name) &&
            /\b(?:on|in|from|merge|push|rebase)\W{1,4}$/i.test(before) &&
            (isCode || /[-\d]|^(?:feat|hotfix|bugfix)\//.test(name))
          ? 'likely'
          : 'possible';
    return [branchAt(passage, index + Number(isCode), name, cue)];
  });
}

function branchAt(passage: Passage, offset: number, name: string, cue: Branch['cue']): Branch {
  return { passage, claim: claimAt('branch', passage, offset, name), cue };
}

const LONG_LIVED =
  /^(?:origin\/)?(?:main|master|trunk|dev|develop|development|next|staging|stage|production|prod|stable|gh-pages|release(?:[/-].*)?)$/;

async function judgeBranch({ passage, claim, cue }: Branch, mayBePast: boolean, evidence: Evidence): Promise<Proof> {
  const name = claim.text;
  const doubt = (outcome: Proof) => (cue === 'named' ? outcome : undefined);
  if (evidence.history === 'none') return doubt(lackOfHistory(evidence));
  const { branches, tags, defaultBranch, complete } = await evidence.refs();
  const stance = stanceAt(passage, claim.span);
  const says = readWording(BRANCH_WORDING, passage, claim.span);

  if (branches.has(name)) {
    const isOpen = says.unmerged ?? says.atWork ?? (stance.planned && passage.section?.list !== 'parked');
    if (
      !isOpen ||
      says.merged ||
      stance.past ||
      LONG_LIVED.test(name) ||
      name === defaultBranch ||
      !(await evidence.isMerged(name))
    )
      return { kind: 'match', evidence: `The branch ${quote(name)} exists.` };
    return {
      kind: 'mismatch',
      rule: 'already-merged',
      evidence: `The branch ${quote(name)} is already merged into ${quote(defaultBranch ?? '')}.`,
      known: defaultBranch,
      source: 'git',
    };
  }
  if (tags.has(name) || evidence.entry(name) || (cue !== 'named' && evidence.entry(name.split('/')[0] ?? '')))
    return undefined;
  if (evidence.history === 'shallow' || !complete)
    return doubt(lackOfHistory(evidence) ?? unknown('This clone does not fetch every branch.'));
  if (says.merged ?? stance.past) return doubt(unknown('A branch is usually deleted once its work is done.'));
  const excused = excuse({ ...stance, denied: says.unmerged ? undefined : stance.denied });
  const pattern = stance.example ?? says.convention ?? (isPlaceholder(name) ? 'placeholder' : undefined);
  if (excused ?? pattern) return doubt(excused ?? unknown('It is an example of a name.', pattern));

  const merge = await evidence.mergeOf(name.replace(/^origin\//, ''));
  const info = mayBePast && !says.unmerged;
  if (merge)
    return {
      kind: 'mismatch',
      rule: 'merged-and-gone',
      evidence: `The branch ${quote(name)} was merged ${inCommit(merge)}, and is gone.`,
      info,
      known: defaultBranch,
      source: 'git',
    };
  // "`master` or `main`" is a rule for any clone.
  const isEither = LONG_LIVED.test(name) && passage.text.includes(`\`${defaultBranch ?? name}\``);
  const isWorkedOn = !isEither && (says.unmerged ?? says.atWork ?? says.current);
  if (cue === 'possible' || (!isWorkedOn && (LONG_LIVED.test(name) || !/[/-]/.test(name))))
    return doubt(unknown('This clone does not have that branch.'));
  // Code has branches too, which go by the name in their condition.
  if (/^\w+$/.test(name) && COMPOUND.test(name) && isInUse(await evidence.usage(name))) return undefined;
  return {
    kind: 'mismatch',
    rule: 'no-such-branch',
    evidence: `The branch ${quote(name)} does not exist, here or on a fetched remote.`,
    info,
    source: 'git',
  };
}

const VERSION = String.raw`(?:[a-z][\w-]{0,30}[-/@])?v?\d+(?:\.\d+){1,3}(?:-[\w.]{0,20}\w)?|v\d+`;
const TAG = new RegExp(
  String.raw`(?<=\b[Tt]ag(?:ged|s)?(?: as| is)?[ *:\x60]{1,6})(?:${VERSION})(?![\w*-]|\.\w)|(?<![\w./:-])(?!v\d+ )(?:${VERSION})(?=[\x60*]{0,3} tag\b)|(?<=\b(?:[Gg]it tag|[Tt]agged(?: as)?|(?:[Ll]atest|[Ll]ast|[Rr]elease) tag):? \x60)\w[\w./-]{1,60}(?=\x60)`,
  'g',
);

function tagsIn(passage: Passage): Candidate[] {
  if (!/\btag/i.test(passage.text)) return [];
  return matchesIn(passage.text, TAG).map(({ index, 0: name }) => {
    const claim = claimAt('tag', passage, index, name);
    return { claim, test: (evidence) => judgeTag(passage, claim, evidence) };
  });
}

async function judgeTag(passage: Passage, claim: Claim, evidence: Evidence): Promise<Proof> {
  if (/\b(?:docker|image|container|npm|dist-tag|helm|ollama)\b/i.test(passage.text)) return undefined;
  if (evidence.history === 'none') return lackOfHistory(evidence);
  const { tags, complete } = await evidence.refs();
  const name = [claim.text, `v${claim.text}`].find((spelling) => tags.has(spelling));
  if (name) return { kind: 'match', evidence: `The tag ${quote(name)} exists.` };
  const stance = stanceAt(passage, claim.span);
  const isCommand = /\bgit tag $/.test(passage.text.slice(0, claim.span.start - passage.start));
  const order = isCommand ? 'told-to-tag' : readWording(ID_WORDING, passage, claim.span).order;
  const excused = excuseForUnseen({ ...stance, planned: stance.planned ?? order });
  if (excused ?? !complete) return excused ?? unknown('This clone does not fetch every tag.');
  // `v1` or a word is a label of many things. It is meant as a tag of this project only if that has tags like it.
  const form = [/^v\d+$/, /^\D+$/].find((each) => each.test(claim.text));
  if (form && ![...tags].some((tag) => form.test(tag)))
    return unknown('The project has no tags of this form.', 'unlike-the-tags');
  return (
    lackOfHistory(evidence) ?? {
      kind: 'mismatch',
      rule: 'no-such-tag',
      evidence: `The tag ${quote(claim.text)} does not exist.`,
      source: 'git',
      info: passage.section?.historical,
    }
  );
}

const HASH = /(?<![\w/#@=:-]|[^.]\.)(?:[\da-f]{64}|[\da-f]{7,40})(?![\w/-]|\.\w)/g;
const COMMIT_BEFORE =
  /(?:\b(?:commit(?:s|ted)?|sha|head|rev|revision|cherry-pick(?:ed)?|revert(?:ed)?)\b|コミット|提交)(?:\W|\b(?:is|at|as|in|hash|id|and|[\da-f]{7,64})\b){1,40}$/i;

function commitsIn(passage: Passage, genre: Subject['genre']): Candidate[] {
  const { text } = passage;
  return matchesIn(text, HASH).flatMap(({ index, 0: id }): Candidate[] => {
    const isNamed = COMMIT_BEFORE.test(text.slice(Math.max(0, index - 60), index));
    const isMixed = /\d/.test(id) && /[a-f]/.test(id);
    const isUsualLength = id.length <= 12 || id.length === 40 || id.length === 64;
    if (!isNamed && !(isMixed && isUsualLength)) return [];
    const claim = claimAt('commit', passage, index, id);
    return [
      {
        claim,
        test: (evidence) => judgeCommit(passage, claim, isNamed && (isMixed || !/^20\d{6}$/.test(id)), genre, evidence),
      },
    ];
  });
}

async function judgeCommit(
  passage: Passage,
  claim: Claim,
  isNamed: boolean,
  genre: Subject['genre'],
  evidence: Evidence,
): Promise<Proof> {
  if (evidence.history !== 'none' && (await evidence.hasCommit(claim.text)))
    return { kind: 'match', evidence: `Git has the commit ${claim.text}.` };
  const says = readWording(ID_WORDING, passage, claim.span);
  // Most words of this length are checksums, in a repository whose own ids are shorter.
  const isOdd = claim.text.length === 64 && (!isNamed || !/commit/i.test(passage.prose));
  if (isOdd && (evidence.history === 'none' || (await evidence.refs()).idLength !== 64)) return undefined;
  if (!isNamed && (!says.git || says.otherHash || says.otherHistory)) return undefined;
  const excused = excuseAmong(stanceAt(passage, claim.span), ['foreign', 'perhapsForeign', 'example']);
  const isLinked = /^`?\]\(/.test(passage.text.slice(claim.span.end - passage.start));
  if (excused ?? says.otherHistory ?? isLinked)
    return excused ?? unknown('It may be a commit of another history.', says.otherHistory);
  if (evidence.history === 'full' && !(await evidence.refs()).complete)
    return unknown('This clone does not fetch every branch.');
  return (
    lackOfHistory(evidence) ?? {
      kind: 'mismatch',
      rule: 'no-such-commit',
      evidence: `Git does not know the commit ${quote(claim.text)}.`,
      source: 'git',
      // Standing instructions show ids as examples, and cite commits of branches that were squashed.
      info: passage.section?.historical === true || genre === 'context',
    }
  );
}
