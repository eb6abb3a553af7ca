import { finder, type Proof, quote, type Subject } from './candidate';
import type { Evidence } from './evidence';
import { exactPaths } from './locate';
import { type Mention, mentionsIn } from './mentions';
import { asOf, excuseForUnseen, stanceAt } from './stance';

const IS_A_LINK = /^`? (?:symlinks to|is (?:just |only )?(?:a )?sym(?:bolic )?link(?:ed)? to)\b/;

/** "CLAUDE.md is a symlink to AGENTS.md". */
export const findSymlinks = finder(
  (passages) =>
    passages
      .filter(({ code, text }) => !code && /sym(?:bolic )?link/.test(text))
      .flatMap(mentionsIn)
      .filter(({ passage, claim }) => IS_A_LINK.test(passage.text.slice(claim.span.end - passage.start))),
  judgeSymlink,
);

async function judgeSymlink(mention: Mention, subject: Subject, evidence: Evidence): Promise<Proof> {
  const paths = exactPaths(mention, subject.folder, evidence).filter((each) => evidence.entry(each));
  const [path] = paths;
  if (path === undefined || subject.genre === 'guide' || paths.some((each) => evidence.isLink(each))) return undefined;
  // "A is symlinked to B" is said of either direction.
  const isLoose = mention.passage.text.includes('symlinked to');
  const others = mentionsIn(mention.passage).flatMap((other) => exactPaths(other, subject.folder, evidence));
  if (isLoose && others.some((each) => evidence.isLink(each))) return undefined;
  const stance = stanceAt(mention.passage, mention.claim.span);
  // Where links are not supported, git writes a file of one line in their place.
  if (!(await evidence.read(path))?.includes('\n') || excuseForUnseen(stance)) return undefined;
  const problem = `${quote(path)} is an ordinary file, not a symbolic link.`;
  return { kind: 'mismatch', rule: 'not-a-link', source: path, evidence: problem, ...asOf(stance) };
}
