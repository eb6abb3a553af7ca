import { matchesIn } from '../text/matches';
import { claimAt, finder, inCommit, type Proof, quote, type Subject, unknown } from './candidate';
import { holdsWord, isProgram, isSpelled, usagesIn } from './definitions';
import type { Evidence } from './evidence';
import { locate } from './locate';
import { type Mention, mentionsIn } from './mentions';
import type { Claim } from './model';
import { COMPOUND } from './names';
import type { Passage } from './passages';
import { asOf, excuseForUnseen, stanceAt } from './stance';
import { mayTellOfIt } from './written';

/** "X is defined in FILE", "FILE exports X", "`X` in FILE". */
export const findPlacements = finder((passages) => passages.filter(({ code }) => !code).flatMap(placementsIn), judge);

interface Placement {
  readonly claim: Claim;
  readonly file: Mention;
  /** It says that the file defines the name, and not merely that the name is in it. */
  readonly isDefinition: boolean;
}

const NAME = String.raw`(\x60?)<?(?:\w+(?:\.|::))?([A-Za-z_]\w{2,79})(?:\([^()\x60]{0,80}\)|>)?\1`;
const SORT = '(?: (?:function|class|type|method|helper|struct|interface|enum|trait|constant|hook|section|guidance))?';
const NAME_THEN_FILE = new RegExp(
  String.raw`(?<![\w./\x60-])${NAME}\**${SORT}(?:(,? \(?(?:(?:is|are) )?(?:now )?(?:defined|declared|implemented) in| is exported (?:from|by))|(?: is| lives| is located)? \(?in) (?:the )?(?:file )?\x60?$`,
  'd',
);
const FILE_THEN_NAME = new RegExp(
  String.raw`^\x60?:?(?: [-–—])? (?:[Dd]efines|declares|[Ee]xports) (?:the |an? )?${NAME}(?![\w./-]\w)`,
  'd',
);

function placementsIn(passage: Passage): Placement[] {
  const { text, start } = passage;
  return mentionsIn(passage).flatMap((file) => {
    if (file.shape !== 'file' || (file.place !== 'code' && file.place !== 'prose') || file.isPart) return [];
    const [from, end] = [Math.max(0, file.claim.span.start - start - 160), file.claim.span.end - start];
    const before = NAME_THEN_FILE.exec(text.slice(from, file.claim.span.start - start));
    const found = before ?? FILE_THEN_NAME.exec(text.slice(end, end + 160));
    const [, ticks, name = '', verb] = found ?? [];
    const isDefinition = !before || verb !== undefined;
    if (!found || !(COMPOUND.test(name) ? ticks || isDefinition : ticks && isDefinition)) return [];
    const offset = (before ? from : end) + (found.indices?.[2]?.[0] ?? 0);
    return [{ claim: claimAt('symbol', passage, offset, name), file, isDefinition }];
  });
}

async function judge({ claim, file, isDefinition }: Placement, subject: Subject, evidence: Evidence): Promise<Proof> {
  const name = claim.text;
  const [usage, paths] = await Promise.all([evidence.usage(name), locate(file, subject.folder, evidence)]);
  const texts = await Promise.all(paths.slice(0, 20).map(async (path) => ({ path, text: await evidence.read(path) })));
  const [path] = paths;
  if (path === undefined || paths.length > 20 || texts.some(({ text }) => text === undefined)) return undefined;
  const holders = texts.filter(({ text = '' }) => holdsWord(text, name));
  const lines = holders.flatMap(({ path: at, text = '' }) =>
    matchesIn(text, /.+/g).map(([line]) => ({ path: at, text: line })),
  );
  const own = usagesIn(lines, [name]).get(name);
  const home = usage?.as === 'definition' && !paths.includes(usage.path) ? usage.path : undefined;
  if (own && (own.as === 'definition' || !isDefinition || !isProgram(own.path)))
    return { kind: 'match', evidence: `${quote(own.path)} has ${quote(name)}.`, path: own.path };
  if (isSpelled(own) && (home === undefined || /\bexport/.test(file.passage.text)))
    return unknown(`${quote(own.path)} has it, but no definition of it was recognised.`, 'only-used-there');

  const stance = stanceAt(file.passage, claim.span);
  // A name that is nowhere in the code is judged as any other name.
  if (excuseForUnseen(stance)) return isSpelled(usage) ? excuseForUnseen(stance) : undefined;
  const mismatch = { kind: 'mismatch', known: home, source: home ?? path, ...asOf(stance) } as const;
  const lacks = `${quote(path)} does not ${isDefinition ? 'define' : 'have'} ${quote(name)}`;
  if (isDefinition && home)
    return { ...mismatch, rule: 'defined-elsewhere', evidence: `${lacks}: ${quote(home)} does.` };
  if (isDefinition && subject.genre !== 'guide')
    return { ...mismatch, rule: 'not-defined-there', evidence: `${lacks}.` };
  const namesakes = file.path.includes('/') ? [] : await evidence.named(file.path.toLowerCase());
  const others = await Promise.all(namesakes.slice(0, 100).map((other) => evidence.read(other)));
  if (others.some((text = '') => holdsWord(text, name))) return undefined;
  // "Use `X` in FILE" may tell where to use it. Only a name that has left the file is known to be meant as its own.
  const former = await evidence.before(path, name);
  if (!former || !holdsWord(former.text, name)) return undefined;
  const now = home ? `; it is now in ${quote(home)}` : '';
  return {
    ...mismatch,
    rule: 'left-the-file',
    info: mismatch.info || (await mayTellOfIt({ passage: file.passage, claim }, former.commit, subject, evidence)),
    evidence: `${lacks}: it was taken out ${inCommit(former.commit)}${now}.`,
  };
}
