import { type Folder, readTable, record, text } from './folder';
import { isToolingOnly, type Stack } from './stack';

export interface Command {
  readonly command: string;
  /** What a script runs. */
  readonly runs?: string;
  /** It runs the tests. */
  readonly tests?: boolean;
}

const USUAL = ['dev', 'start', 'build', 'test', 'lint', 'typecheck', 'check', 'format', 'fmt'];
/** A project with few of the usual names gets its own, up to this many in all. */
const FEWEST = 3;
const MOST = 8;

/** The commands that a newcomer needs. `root` is the folder whose lock file names the package manager. */
export function commandsOf(folder: Folder, stack: Stack, root = folder): Command[] {
  const targets = recipes(folder);
  const named = [...scripts(folder, stack, root), ...targets];
  // A project's own script knows the flags and services that its tests need.
  const hasRecipe = targets.some(({ tests }) => tests);
  const native = hasRecipe ? [] : stack.tests.map((command) => ({ command, tests: true }));
  const all = [...named, ...native];
  const kept = [...all.filter(({ tests }) => tests), ...all.filter(({ tests }) => !tests)].slice(0, MOST);
  return all.filter((command) => kept.includes(command));
}

function scripts(folder: Folder, stack: Stack, root: Folder): Command[] {
  const manifest = readTable(folder, 'package.json');
  const names = [...folder.names, ...root.names];
  const locked = ['pnpm', 'yarn', 'bun'].find((tool) =>
    names.some((name) => new RegExp(`^${tool}[-.](?:lock|workspace)`).test(name)),
  );
  const stated = text(manifest.packageManager) ?? text(readTable(root, 'package.json').packageManager);
  const tool = /^(?:npm|pnpm|yarn|bun)(?=@)/.exec(stated ?? '')?.[0] ?? locked ?? 'npm';
  const all = record(manifest.scripts);
  const real = Object.keys(all).filter(
    (name) =>
      /^[\w:.-]+$/.test(name) && !/(?:^|:)(?:pre|post)/.test(name) && !String(all[name]).includes('no test specified'),
  );
  const isAside = stack.tests.length > 0 && isToolingOnly(folder);
  return choose(isAside ? real.filter((name) => USUAL.includes(name)) : real).map(({ name, tests }) => ({
    command: tool === 'npm' && (name === 'test' || name === 'start') ? `npm ${name}` : `${tool} run ${name}`,
    runs: text(all[name]),
    tests,
  }));
}

const RECIPE_FILES = [
  { tool: 'make', file: /^(?:GNU)?makefile$/i, target: /^([a-z][\w-]*)[ \t]*:(?![:=])/gim },
  { tool: 'just', file: /^\.?justfile$/i, target: /^@?([a-z][\w-]*)(?: [*+]\w+)?[ \t]*:(?![:=])/gim },
  { tool: 'mise run', file: /^\.?mise\.toml$/, target: /^\[tasks\."?([\w:-]+)"?\]/gm },
];

function recipes(folder: Folder): Command[] {
  return RECIPE_FILES.flatMap(({ tool, file, target }) => {
    const name = folder.names.find((other) => file.test(other));
    const targets = [...((name && folder.read(name)) ?? '').matchAll(target)].map((match) => match[1] ?? '');
    const real = [...new Set(targets)].filter((one) => !/^(?:help|default|all|clean)$/.test(one));
    // mise can define tasks in other files too, so those in this one are no fair sample.
    const listed = tool === 'mise run' ? real.filter((one) => USUAL.includes(one)) : real;
    return choose(listed).map(({ name: chosen, tests }) => ({ command: `${tool} ${chosen}`, tests }));
  });
}

function choose(names: readonly string[]): { name: string; tests: boolean }[] {
  const test = [/^tests?$/, /^tests?[:_-](?:unit|all|run)$/, /^tests?[:_-](?!watch|ui)/]
    .map((pattern) => names.find((name) => pattern.test(name)))
    .find(Boolean);
  const usual = USUAL.flatMap((name) => (name === 'test' ? (test ?? []) : names.includes(name) ? name : []));
  const own = names.filter((name) => !usual.includes(name)).slice(0, Math.max(0, FEWEST - usual.length));
  return [...usual, ...own].map((name) => ({ name, tests: name === test }));
}
