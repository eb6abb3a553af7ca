import { matchesIn } from '../text/matches';
import { claimAt, finder, type Proof, quote, type Subject } from './candidate';
import { commandsIn } from './commands';
import { concealed } from './conceal';
import { holdsWord } from './definitions';
import type { Evidence } from './evidence';
import { type Invocation, invocationsOf } from './invocations';
import { manifestsOf } from './manifests';
import type { Claim } from './model';
import { asOf, excuseForUnseen, stanceAt } from './stance';

const RUNS =
  /^`\** (?:\(?(?:which|this|it) )?(?:just |only )?(?:runs|executes|invokes|calls|is an alias (?:for|of)) `([\w./@-][^`]{1,200})`/;

/** "`npm start` runs `node server.js`", against the script. */
export const findScriptBodies = finder(
  (passages) =>
    commandsIn(passages)
      .filter(({ passage }) => !passage.code)
      .flatMap(invocationsOf)
      .flatMap((invocation) => {
        const { passage } = invocation.command;
        const end = invocation.name.offset + invocation.name.text.length;
        const [whole = '', body] = RUNS.exec(passage.text.slice(end)) ?? [];
        return body ? { invocation, claim: claimAt('body', passage, end + whole.length - body.length - 1, body) } : [];
      }),
  judgeBody,
);

async function judgeBody(
  { invocation, claim }: { invocation: Invocation; claim: Claim },
  subject: Subject,
  evidence: Evidence,
): Promise<Proof> {
  const name = invocation.name.text;
  const manifests = await manifestsOf(evidence)[invocation.runner].meantBy(invocation, subject.folder);
  const manifest = manifests?.find(({ bodies }) => bodies.has(name));
  if (!manifest || invocation.runner !== 'package') return undefined;
  const reached = new Set([name, `pre${name}`, `post${name}`]);
  for (const script of reached)
    for (const [word] of matchesIn(manifest.bodies.get(script) ?? '', /[\w:-]+/g))
      if (manifest.bodies.has(word)) reached.add(word);
  const body = [...reached].map((script) => manifest.bodies.get(script) ?? '').join('\n');
  // The program and its files say what is run. Flags and their order may be left out.
  const named = claim.text
    .split(/\s+/)
    .filter((word, index) => (index === 0 ? !/^(?:npx|p?npm|yarn|bun)$/.test(word) : /^[\w./-]+\.[a-z]+$/.test(word)))
    .map((word) => word.replace(/^\.\//, ''));
  const absent = named.find((word) => !holdsWord(body, word));
  const known = await concealed(manifest.bodies.get(name) ?? '');
  const own = `${quote(name)} runs ${quote(known)}`;
  if (absent === undefined)
    return named.length > 0
      ? { kind: 'match', evidence: `In ${quote(manifest.path)}, ${own}.`, path: manifest.path }
      : undefined;
  const stance = stanceAt(invocation.command.passage, claim.span);
  const isIndirect =
    /\b(?:turbo|nx|lerna|make|run-[sp]|npm-run-all|concurrently)\b|--filter| -r |scripts?\/|\.sh\b/.test(body);
  return (
    excuseForUnseen(stance) ?? {
      kind: 'mismatch',
      rule: 'runs-something-else',
      known,
      source: manifest.path,
      info: asOf(stance).info || isIndirect || subject.genre === 'guide',
      evidence: `In ${quote(manifest.path)}, ${own}, not ${quote(claim.text)}.`,
    }
  );
}
