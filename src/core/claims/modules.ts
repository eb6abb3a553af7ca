import { matchesIn } from '../text/matches';
import { claimAt, finder, inCommit, type Proof, quote, type Subject, unknown } from './candidate';
import { type Evidence, isSample } from './evidence';
import { endsWith, nameOf } from './locate';
import { isPlaceholder, isStandIn } from './mentions';
import type { Claim } from './model';
import type { Passage } from './passages';
import { asOf, excuse, stanceAt } from './stance';
import { isCodeSample } from './symbols';

/** The project's own modules, where a sample imports one or is headed by its path, or a text gives its dotted name. */
export const findModules = finder(
  (passages, { genre }) => (genre === 'guide' ? [] : passages.flatMap(modulesIn)),
  judgeModule,
);

interface Module {
  readonly passage: Passage;
  readonly claim: Claim;
  /** What its path would end with. It has at least two parts, since one ends too many unrelated paths. */
  readonly ending: string;
}

const IN_SAMPLE = [
  /(?<=^\s{0,40}(?:from|import) )[a-z_]\w*(?:\.\w+)+(?= import | as |\s*$)/g,
  /(?<=(?:\bfrom |\brequire\(|\bimport\()["'](?:[@~]\/|\.\/|(?:\.\.\/){1,9}))\w[\w.-]*(?:\/[\w.-]+)+(?=["'])/g,
  /(?<=^\s{0,40}(?:\/\/|#) (?:File: |In )?)\w[\w.-]*(?:\/[\w.-]+)+\.[a-z]+(?=:?\s*$)/g,
];
const DOTTED = /(?<=`|\bpython3? -m )[a-z_][a-z\d_]*(?:\.[a-z_][a-z\d_]*){2,9}(?=[` ]|$)/g;

function modulesIn(passage: Passage): Module[] {
  return (isCodeSample(passage) ? IN_SAMPLE : [DOTTED])
    .flatMap((pattern) => matchesIn(passage.text, pattern))
    .filter(([name]) => !isPlaceholder(name) && !isStandIn(name))
    .map(({ index, 0: name }) => ({
      passage,
      claim: claimAt('module', passage, index, name),
      ending: name.includes('/') ? name : name.replaceAll('.', '/'),
    }));
}

/** Most are other people's or made up, so only one that history shows going is a claim. */
async function judgeModule({ passage, claim, ending }: Module, _: Subject, evidence: Evidence): Promise<Proof> {
  const name = nameOf(ending);
  if ((await evidence.named(name)).some((path) => endsWith(path, ending))) return undefined;
  const gone = (await evidence.gone(name)).find(({ path }) => endsWith(path, ending) && !isSample(path));
  if (!gone || (await evidence.isIgnored(gone.path))) return undefined;
  const usage = await evidence.usage(claim.text);
  if (usage && usage.as !== 'comment') return unknown(`${quote(usage.path)} still names it.`, 'named-by-the-code');
  const stance = stanceAt(passage, claim.span);
  return (
    excuse(stance) ?? {
      kind: 'mismatch',
      rule: 'module-gone',
      source: gone.path,
      info: asOf(stance).info || stance.example !== undefined,
      evidence: `${quote(claim.text)} is gone: ${quote(gone.path)} was deleted or moved ${inCommit(gone.commit)}.`,
    }
  );
}
