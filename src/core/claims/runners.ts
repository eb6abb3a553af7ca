import { claimAt, finder, inCommit, type Proof, quote, type Subject } from './candidate';
import { type Command, commandsIn } from './commands';
import { holdsWord, isSpelled } from './definitions';
import type { Evidence } from './evidence';
import type { Claim } from './model';
import { asOf, excuse, excuseForUnseen, stanceAt } from './stance';
import { mayTellOfIt } from './written';

interface Call {
  readonly claim: Claim;
  readonly command: Command;
  readonly files: readonly string[];
}

/** Task runners whose files are not parsed, by the words that come before a task's name. */
const TASK_FILES: Readonly<Record<string, readonly string[]>> = {
  task: ['Taskfile.yml', 'Taskfile.yaml'],
  'mise run': ['mise.toml', '.mise.toml', 'tasks.toml'],
  'deno task': ['deno.json', 'deno.jsonc'],
  'composer run': ['composer.json'],
  composer: ['composer.json'],
  poe: ['pyproject.toml'],
  'hatch run': ['pyproject.toml'],
  'tox -e': ['tox.ini'],
  'nox -s': ['noxfile.py'],
};

/** A task that history shows leaving its runner's file. One that was never there may come from elsewhere. */
export const findTasks = finder(
  (passages) =>
    commandsIn(passages).flatMap((command): Call[] => {
      const spoken = command.words.map(({ text }) => text);
      const [lead, files] =
        Object.entries(TASK_FILES).find(([it]) => `${spoken.join(' ')} `.startsWith(`${it} `)) ?? [];
      const name = command.words[lead?.split(' ').length ?? Infinity];
      if (!files || !name || !/^[a-z][\w:-]+$/.test(name.text)) return [];
      return [{ claim: claimAt('script', command.passage, name.offset, name.text), command, files }];
    }),
  judgeTask,
);

async function judgeTask({ claim, command, files }: Call, subject: Subject, evidence: Evidence): Promise<Proof> {
  const name = claim.text;
  const paths = [...new Set([subject.folder, ''])]
    .flatMap((at) => files.map((file) => at + file))
    .filter((it) => evidence.entry(it));
  const texts = await Promise.all(paths.map((path) => evidence.read(path)));
  if (command.folder !== undefined || texts.some((text) => text === undefined || holdsWord(text, name)))
    return undefined;
  const declared = new RegExp(String.raw`(?:^\s*["']?|tasks\.["']?|testenv:|def )${name}["']?\s*[:=\](]`, 'm');
  for (const path of paths) {
    const former = await evidence.before(path, name);
    if (!former || !declared.test(former.text)) continue;
    // It may have moved to a file of its own, or to one that is included, perhaps under the first part of its name.
    const last = name.split(':').at(-1) ?? '';
    const homes = await Promise.all([last, ...files].map((each) => evidence.named(each.toLowerCase())));
    if (homes.flat().some((home) => !paths.includes(home) && /task/i.test(home))) return undefined;
    if (texts.some((text = '') => /^includes *=/m.test(text)) && isSpelled(await evidence.usage(name)))
      return undefined;
    const stance = stanceAt(command.passage, claim.span);
    const problem = `${quote(path)} has no task ${quote(name)}; it was removed ${inCommit(former.commit)}.`;
    const info = asOf(stance).info || (await mayTellOfIt({ ...command, claim }, former.commit, subject, evidence));
    return excuse(stance) ?? { kind: 'mismatch', rule: 'script-removed', source: path, evidence: problem, info };
  }
  return undefined;
}

/** The package managers that can take one another's place, with their lock files. */
const MANAGERS: readonly Readonly<Record<string, readonly string[]>>[] = [
  { npm: ['package-lock.json'], yarn: ['yarn.lock'], pnpm: ['pnpm-lock.yaml'], bun: ['bun.lock', 'bun.lockb'] },
  { poetry: ['poetry.lock'], pipenv: ['Pipfile.lock'], pdm: ['pdm.lock'], uv: ['uv.lock'] },
];

const IS_ORDER = /^[^a-z]*$|(?:[:|]|\b(?:run|use|with))[^a-z(]*$/i;

/** Installing with a package manager that the project has left for another. */
export const findManagers = finder(
  (passages) =>
    commandsIn(passages).flatMap((command): Call[] => {
      const [program, verb, ...rest] = command.words;
      const files = MANAGERS.flatMap((family) => Object.entries(family)).find(([name]) => name === program?.text)?.[1];
      const installs =
        /^(?:install|i|ci|sync)$/.test(verb?.text ?? '') && rest.every(({ text }) => /^--(?!global)/.test(text));
      if (!program || !verb || !files || !(installs || /^(?:poetry|pipenv|pdm)$/.test(program.text))) return [];
      // Deep in a sentence, it is more often about some other project than an order to install this one.
      if (!command.passage.code && !IS_ORDER.test(command.passage.prose.slice(0, program.offset))) return [];
      const text = command.passage.text.slice(program.offset, verb.offset + verb.text.length);
      return [{ claim: claimAt('dependency', command.passage, program.offset, text), command, files }];
    }),
  judgeManager,
);

async function judgeManager({ claim, command, files }: Call, subject: Subject, evidence: Evidence): Promise<Proof> {
  const family = MANAGERS.find((each) => Object.values(each).includes(files)) ?? {};
  const [heir] = Object.entries(family).find(([, locks]) => locks.some((lock) => evidence.entry(lock))) ?? [];
  if (heir === undefined || command.folder !== undefined || subject.genre === 'guide') return undefined;
  const kept = await Promise.all(files.map((file) => evidence.named(file.toLowerCase())));
  if (kept.flat().length > 0 || command.passage.text.includes(`${heir} `)) return undefined;
  const gone = (await Promise.all(files.map((file) => evidence.gone(file.toLowerCase())))).flat();
  const lock = gone.find(({ path }) => files.includes(path));
  // A project that ignores the lock file expects some people to go on making it.
  if (!lock || (await evidence.isIgnored(lock.path))) return undefined;
  const stance = stanceAt(command.passage, claim.span);
  return (
    excuseForUnseen(stance) ?? {
      kind: 'mismatch',
      rule: 'other-package-manager',
      known: heir,
      source: lock.path,
      ...asOf(stance),
      evidence: `${quote(claim.text)}: the project uses ${heir}; ${quote(lock.path)} was deleted ${inCommit(lock.commit)}.`,
    }
  );
}
