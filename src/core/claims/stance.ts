import { BLANK } from '../document/inline';
import type { Section } from '../document/model';
import type { Span } from '../text/edits';
import { matchesIn } from '../text/matches';
import type { Passage } from './passages';

/** What the words around a name say about it. With none of these, the text holds that the thing is there now. */
export interface Stance {
  /** It is said to be absent, removed, former, forbidden or optional. */
  readonly denied: boolean;
  /** It belongs to another repository or machine. */
  readonly foreign: 'surely' | 'perhaps' | undefined;
  /** It is to be made, by someone or by a program. */
  readonly created: boolean;
  /** It stands in an open task or a plan. */
  readonly planned: boolean;
  readonly example: boolean;
  /** It stands in a record of what was done. */
  readonly past: boolean;
}

export function stanceAt(passage: Passage, span: Span): Stance {
  const { before, after } = sentenceAround(passage, span);
  const sentence = `${before}${BLANK}${after}`;
  const leads = leadsOf(passage);
  const titles = titlesOf(passage.section);
  const labels = [...leads, ...titles.slice(0, 2)];
  const past = isPast(passage, before, labels);
  return {
    denied:
      isDenied(before, after) ||
      isStruck(passage, span) ||
      isInFormerColumn(passage, span) ||
      labels.some((label) => DENYING_LABEL.test(label)),
    foreign: isUnderOutsideFolder(passage, span) ? 'surely' : foreignIn([sentence, ...labels]),
    created:
      ((CREATES.test(before) || (NOVEL.test(before) && !PRESENT_TENSE.test(after))) &&
        !past &&
        !IS_CITED.test(before)) ||
      (IS_CREATED.test(after) && !past) ||
      (IS_NEW.test(after) && isOpenTask(passage)) ||
      labels.some((label) => CREATING_LABEL.test(label)),
    planned:
      isOpenTask(passage) ||
      PLANS.test(sentence) ||
      IS_NEW.test(after) ||
      [...leads, ...titles].some((label) => PLAN_LABEL.test(label)),
    example: EXAMPLE.test(before) || isInQuotation(before, after) || labels.some((label) => EXAMPLE_LABEL.test(label)),
    past,
  };
}

/** Why a missing thing is no fault here, whatever history says; undefined when it may be one. */
export function excuse({ denied, foreign, created }: Stance): string | undefined {
  if (denied) return 'The text does not say that it is there.';
  if (foreign === 'surely') return 'It belongs to another repository or machine.';
  return created ? 'The text says that it is to be made.' : undefined;
}

/** Why a thing that was never there is no fault here either. */
export function excuseForUnseen(stance: Stance): string | undefined {
  if (stance.foreign) return 'It may belong to another repository or machine.';
  if (stance.planned) return 'It is part of a plan.';
  return stance.example ? 'It is an example.' : excuse(stance);
}

const REACH = 240;
const SENTENCE_END = /(?<!\b(?:e\.g|i\.e|etc|vs|cf))[.!?](?=[\s*]|$)|[;。；]/g;

/** The rest of the sentence on each side of a span of the document, in lower case, with other names blanked. */
export function sentenceAround({ prose, start }: Passage, span: Span): { before: string; after: string } {
  const [from, to] = [span.start - start, span.end - start];
  const head = tidy(prose.slice(Math.max(0, from - REACH), from));
  const tail = tidy(prose.slice(to, to + REACH));
  const opening = matchesIn(head, SENTENCE_END).at(-1);
  const closing = tail.search(SENTENCE_END);
  return {
    before: head.slice(opening ? opening.index + 1 : 0).replace(/\uFFFC$/, ''),
    after: (closing < 0 ? tail : tail.slice(0, closing)).replace(/^\uFFFC/, ''),
  };
}

/** The last sentence of each passage that introduces this one, the nearest first. */
export function leadsOf(passage: Passage): string[] {
  const leads: string[] = [];
  for (let lead = passage.lead; lead && leads.length < 3; lead = lead.lead) {
    const text = tidy(lead.prose.slice(-REACH)).trim();
    if (lead.item || /[:：|]$/.test(text) || text.length < 60) leads.push(text.split(/\. /).at(-1) ?? '');
  }
  return leads;
}

function titlesOf(section: Section | undefined): string[] {
  const titles: string[] = [];
  for (let at = section; at; at = at.parent) titles.push(tidy(at.title.slice(0, REACH)));
  return titles;
}

function tidy(text: string): string {
  return text
    .toLowerCase()
    .replace(/\*+/g, '')
    .replace(/’/g, "'")
    .replace(/\s+/g, ' ')
    .replace(/(?<![\w./-])[\w.-]{1,60}[/_][\w./-]{1,120}\w/g, BLANK)
    .replace(/\uFFFC+/g, BLANK);
}

const words = (list: string, after = '') => new RegExp(String.raw`\b(?:${list})\b${after}`);

/** Up to the name, with no preposition between that would make the name a place or a result. */
const AS_OBJECT = String.raw`[\s|]*(?:(?!\b(?:loads|reads|calls|uses|to|into|in|with|by|from|for|at|on|of|under|inside|alongside|beside|then|run|via|through|using|use|see|now|but|add|added|created|updated|keep|kept)\b|→|->|—|–|\|| - ).){0,120}$`;
const RIGHT_BEFORE = String.raw`[\s:("'[]*(?:(?!(?:to|in|into|from|on|at|of|for|by|and|but|see) )[\w'-]+ ){0,2}[("'[]?(?:\uFFFC(?:, | or | and |, or |, and | ?\/ ?))*$`;

const REMOVES = words(
  'remov(?:e[ds]?|ing|al of)|delet(?:e[ds]?|ing|ion of)|drop(?:s|ped|ping)?|renam(?:e[ds]?|ing)|mov(?:e[ds]?|ing)|replac(?:e[ds]?|ing)|retire[ds]?|deprecate[ds]?|eliminate[ds]?|supersede[ds]?|merged|consolidated?|split|folded|inlined|migrated|converted|archived|purged|cleaned up|reverted|got rid of|rm|mv',
  AS_OBJECT,
);
const CAME_FROM = words(
  '(?:mov|renam|migrat|port|extract|switch|chang|convert|upgrad|bump|copi|split|relocat|refactor|transition|adapt)(?:e|ed|ing)?',
  String.raw`.{0,80}\bfrom\b${AS_OBJECT}`,
);
const NEGATES = words(
  "no|not|never|without|nor|neither|avoid|instead of|rather than|don't (?:use|have|need|run|create|add)|do not (?:use|have|need|run|create|add)|no longer|no more|stopped using|lived (?:in|at|under)|ignore (?:references?|mentions?) (?:of|to)|no need (?:for|to)|isn't|lacks?|missing|non-?existent|former|obsolete|(?:formerly|previously|originally|was|were|used to(?: \\w+)?)(?: (?:in|at|on|from|under))?|no (?:references?|mentions?|trace) (?:of|to)|(?:renamed|new) (?:version|name) (?:of|for)|successor (?:of|to)|replacement (?:of|for)|optional(?:ly)?",
  RIGHT_BEFORE,
);
/** These hint at something gone or to come, unless the sentence goes on to say what it does. */
const AGED = words('old|legacy|previous|stale|unused|dead|any', RIGHT_BEFORE);
const NOVEL = words('new', RIGHT_BEFORE);
const PRESENT_TENSE = /^ (?:still|are|[a-z]+s(?<!was)) /;
/** "Never edit X" and "do not forget X" still hold that X is there. */
const PRESUPPOSES = words(
  '(?:not|never|without|avoid) (?:ever |manually |directly )?(?:(?:hand-)?edit|modify|touch|chang|delet|remov|renam|mov|forget|skip|bypass|break|updat|read|runn)\\w*',
  RIGHT_BEFORE,
);
const IS_GONE = new RegExp(
  String.raw`^(?:(?:,|,? and|,? or| ?[+/])? ?\uFFFC)*(?:(?!\b(?:and|to|which|that|with|for)\b [a-z])(?:[^:—–|\uFFFC]|(?<=\()\uFFFC)){0,80}?\b(?:(?:was|were|is|are|been|got|now|be) (?:\w+ )?(?:removed|deleted|dropped|renamed|moved|replaced|retired|deprecated|superseded|gone|obsolete|merged into|absent|missing|archived|optional|unused|split|untracked|uncommitted|local[ -]only)|no longer|(?:does|do|did)(?: not|n't) (?:yet )?exist|never existed|not (?:needed|required|supported|present|used|found|committed|checked in|tracked|in (?:the repo|git))|(?:if|when|where) (?:it |one |they )?(?:is |are )?(?:exists?|present|available))\b` +
    String.raw`|^[^a-z]{0,12}(?:(?:file|folder|directory|script|module|function|class|component|now|since|later|also|and|all|both) ){0,2}?[(\[]?(?:removed|deleted|dropped|renamed|moved|replaced|retired|deprecated|obsolete|gone|archived|optional|missing)(?: ?[^a-z \uFFFC]|$| (?:in|on|to|by|with|as|because|since|after|from the)\b)` +
    String.raw`|^[^:—–|]{0,40}\b(?:collapsed|folded|inlined|merged|consolidated|absorbed|split) into\b|^ ?(?:→|->|=>) ?\uFFFC$|^[^a-z]{0,4}(?:exists|is present)\b(?=,)|git-?ignored`,
);
const WAS_SUCCEEDED =
  /^ (?:(?:is|are) now (?:called |named |at |in )?\uFFFC|became\b|used to (?:be|hold|have|live|contain|exist)\b)/;
const DENIES_IN_OTHER_LANGUAGES =
  /削除|廃止|不要|旧|删除|移除|废弃|刪除|不存在|삭제|제거|entfernt|gelöscht|umbenannt|verwijderd|\b(?:is|zijn|ist|sind) weg\b|\bkeine?\b|eliminad|eliminó|borrad|supprim|removid|rimoss|удал[еёи]|usunię|đã xóa/;

function isDenied(before: string, after: string): boolean {
  if (IS_GONE.test(after) || WAS_SUCCEEDED.test(after)) return true;
  if (DENIES_IN_OTHER_LANGUAGES.test(before.slice(-40) + after.slice(0, 40))) return true;
  if (/\b(?:if|whether|unless)\b/.test(before) && /^[^,]{0,30}\b(?:exists?|present)\b/.test(after)) return true;
  if (PRESUPPOSES.test(before)) return false;
  if (AGED.test(before) && !PRESENT_TENSE.test(after)) return true;
  if (/^\W*(?:delete|remove)d? (?!.*\b(?:from|in)\b).*\((?:e\.g\.,? )?$/.test(before)) return true;
  return NEGATES.test(before) || REMOVES.test(before) || CAME_FROM.test(before) || /^[\s>*+-]*[❌✗🚫]/u.test(before);
}

/** A bare name after `~/.config/tool/` is a file in there. */
function isUnderOutsideFolder({ text, start, lead }: Passage, span: Span): boolean {
  const before = `${lead?.item ? lead.text.slice(-REACH) : ''} ${text.slice(Math.max(0, span.start - start - 100), span.start - start)}`;
  return (
    !text.slice(span.start - start, span.end - start).includes('/') &&
    /(?:~|\$HOME|\.\.)\/[\w./-]{1,80}\/`(?:[^.]|\.\S)*$/.test(before)
  );
}

function isStruck({ prose, start }: Passage, span: Span): boolean {
  return prose.slice(0, span.start - start).split('~~').length % 2 === 0;
}

/** The left side of a table of changes. */
function isInFormerColumn({ prose, start, lead }: Passage, span: Span): boolean {
  if (!lead || !prose.trimStart().startsWith('|')) return false;
  const column = prose.slice(0, span.start - start).split('|').length - 1;
  const title = lead.prose.split('|')[column] ?? '';
  return /^\W*(?:(?:old|previous|former|original|legacy|removed|deleted)\b|(?:before|was)\W*$)/i.test(title);
}

/** Among other words in quotation marks, as in a sample prompt. */
function isInQuotation(before: string, after: string): boolean {
  return /(?:^|\s)["“]\w[^"“”]* $/.test(before) && /^[^"“]*["”]/.test(after);
}

const DENYING_LABEL =
  /^[^a-z]*(?:[a-z]+ ){0,2}(?:removed|deleted|deprecated|retired|obsolete|dropped|renamed|removals?|deletions?|to (?:delete|remove))\b(?! .{0,60}\b(?:from|in) \uFFFC)|\b(?:removed|deleted|no longer exists?|do(?:es)? not exist)\W*$|^\W*(?:before|old|bad|wrong|don't|do not|never)\W*$|削除|删除/;

const OTHER_REPOSITORY =
  /\b(?:(?:other|another|separate|sibling|upstream|external|parent|companion|different|their) (?:[\w-]+ )?(?:repo(?:sitory|sitories|s)?|codebase|checkout)|(?:in|from|of) (?:the )?(?!(?:this|the|our|your|same|current|git|main|whole|a|each|entire) )[\w\uFFFC-]+ repo(?:sitory)?|an?other project)\b/;
const OTHER_PLACE =
  /\b(?:(?:private|target|downstream|consumer|user's|your|other|generated) (?:repos?|repositor(?:y|ies)|projects?)|upstream|on the (?:remote )?(?:server|host|device|vps|vm)|in(?:side)? the (?:container|image))\b/;

function foreignIn(texts: readonly string[]): Stance['foreign'] {
  if (texts.some((text) => OTHER_REPOSITORY.test(text))) return 'surely';
  return texts.some((text) => OTHER_PLACE.test(text)) ? 'perhaps' : undefined;
}

const CREATES = new RegExp(
  words(
    'creat(?:e|es|ing)|add|writ(?:e|es|ing)|generat(?:e|es|ing)|produces?|emits?|scaffolds?|introduce|restore|re-?create|re-?add|bring back|implement|draft|touch|mkdir(?: -p)?|outputs?',
    AS_OBJECT,
  ).source +
    String.raw`|\b(?:writ(?:e|es|ten)|sav(?:e|es|ed)|outputs?|export(?:s|ed)?|cop(?:y|ies)|mov(?:e|es)|rename|extract|split|logs?|generated|emitted|dumps?)\b.{0,60}\b(?:to|into|as) (?:\w+ ){0,3}$|\bcp \S+ $|(?:^| )(?:>>?|-o|--out\S*)[ =]$`,
);
const IS_CREATED =
  /^[^a-z]{0,6}(?:to (?:be )?(?:create|add|writ|build)|planned|todo|not yet|(?:auto-?)?generated|created (?:at|on|by|when))|^.{0,30}\b(?:will be|to be|is|are|gets) (?:auto-?|automatically )?(?:created|generated|written|added)\b/;
/** "Creates the session (X)" and "Write tests: X" only say where that is done. */
const IS_CITED = /\b(?:creates|writes|generates|produces|emits) \w.*(?:\(|: )$/;
const IS_NEW = /^[^a-z]{0,6}new\b/;
const CREATING_LABEL =
  /\bto (?:be )?(?:created?|add(?:ed)?|write|generate)(?:\W+(?:or|and|modify|update|change|next))*\W*$|^[^a-z]*(?:create(?: these| the following)?(?: files)?|outputs?|generated files)\W*$/;

const PLANS = words(
  'will|would|could|might|plan(?:ned|ning)? to|planned|propos(?:e|ed|al)|going to|needs? to|we (?:still |also )?need an?|todo|consider|eventually|later|future|once',
);
const PLAN_LABEL = words(
  '(?<!daily )plan|planned|proposed|proposal|roadmap|future|todo|upcoming|target|ideas?|next steps|suggested|recommended',
);
const EXAMPLE = /\b(?:e\.g|eg\b|for (?:example|instance)|examples?\b|such as|like\b|say\b|i\.e)|例/;
const EXAMPLE_LABEL = words('examples?|templates?|naming|formats?|patterns?|e\\.g|adding|creating|to add|create');

function isOpenTask({ item, section }: Passage): boolean {
  for (let at = item; at; at = at.parent) if (at.checkbox) return !at.checkbox.checked;
  return ['inflight', 'next', 'parked', 'blocked', 'questions'].includes(section?.list ?? '');
}

const DID =
  /^[^a-z]*(?:x\] )?(?:[^:]{1,40}: )?(?:(?:we|i|also|successfully|just|then) )*(?:created|added|wrote|built|made|implemented|introduced|updated|fixed|changed|modified|refactored|moved|renamed|extracted|removed|replaced|finished|completed|shipped|landed|merged|upgraded|bumped|migrated|installed|enhanced|improved|rewrote|ran)\b/;

function isPast({ item, section }: Passage, before: string, labels: readonly string[]): boolean {
  if (section?.historical || item?.checkbox?.checked || (section?.list === 'done' && !item?.checkbox)) return true;
  return (
    DID.test(before) ||
    /\b(?:was|were) (?:\w+ly )?(?:\w+ed|built|done|made|written)\b/.test(before) ||
    labels.some((label) => /\bfiles (?:changed|modified|created|touched|added)\b/.test(label))
  );
}
