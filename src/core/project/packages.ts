import { parseYaml } from '../text/yaml';
import { commandsOf } from './commands';
import { type Folder, folderAt, readTable, record } from './folder';
import { type Stack, stackOf } from './stack';

/** A part of a repository that has a manifest of its own. */
export interface Package {
  readonly path: string;
  readonly stack: Stack;
  /** The command that runs its tests, in its folder. */
  readonly test?: string;
}

/** Where packages lie when no workspace declares them. */
const USUAL = ['*', 'apps/*', 'packages/*', 'services/*', 'src/*'];
const NO_PACKAGE =
  /(?:^|\/)(?:\.[^/]*|node_modules|vendor|third[-_]party|examples?|samples?|tests?|fixtures?|testdata|bench(?:marks?)?|templates?|dist|build|target|venv)(?:\/|$)/;
const MOST_READ = 100;

export function packagesOf(root: Folder, own: Stack): Package[] {
  const declared = workspaces(root);
  const excluded = declared.filter((glob) => glob.startsWith('!')).flatMap((glob) => expand(root, glob.slice(1)));
  const paths = [...declared.filter((glob) => !glob.startsWith('!')), ...USUAL]
    .flatMap((glob) => expand(root, glob))
    .filter(
      (path) =>
        !NO_PACKAGE.test(path) && !excluded.includes(path) && !/^(?:docs?|scripts|support|contrib|e2e)$/.test(path),
    );
  const isApp = (path: string) => Number(path.startsWith('apps/'));
  const appsFirst = [...new Set(paths)].sort((a, b) => isApp(b) - isApp(a));
  const packages = appsFirst.slice(0, MOST_READ).flatMap((path) => {
    const folder = folderAt(root, path);
    // CMake has a file in every folder of one program.
    const stack = stackOf({ ...folder, names: folder.names.filter((name) => name !== 'CMakeLists.txt') });
    if (stack.languages.length === 0) return [];
    return [{ path, stack, test: commandsOf(folder, stack, root).find(({ tests }) => tests)?.command }];
  });
  // One helper's folder in the project's own language makes no monorepo.
  const isHelper = packages.length === 1 && declared.length === 0 && packages[0]?.stack.frameworks.length === 0;
  return isHelper && own.languages[0] === packages[0]?.stack.languages[0] ? [] : packages;
}

/** A package that only shows or tests the product does not say what that is built with. */
export function isProduct({ path }: Pick<Package, 'path'>): boolean {
  return !/\b(?:docs?|website|e2e)\b/.test(path);
}

function workspaces(root: Folder): string[] {
  const { workspaces: npm } = readTable(root, 'package.json');
  const pnpm = parseYaml(root.read('pnpm-workspace.yaml') ?? '');
  const lists = [
    record(npm).packages ?? npm,
    pnpm.ok && record(pnpm.value).packages,
    record(readTable(root, 'Cargo.toml').workspace).members,
    record(record(record(readTable(root, 'pyproject.toml').tool).uv).workspace).members,
    root.read('go.work')?.match(/(?<=^(?:use)?[ \t]+)\.\/\S+/gm),
  ];
  return lists.flatMap((list) => (Array.isArray(list) ? list.filter((glob) => typeof glob === 'string') : []));
}

/** Each star stands for part of one folder's name. */
function expand(root: Folder, glob: string): string[] {
  const parts = glob.split('/').filter((part) => part !== '' && part !== '.');
  if (parts.length === 0 || parts.length > 4) return [];
  return parts.reduce<string[]>(
    (parents, part) => {
      const [start = '', ...rest] = part.split('*');
      const fits = (name: string) =>
        rest.length > 0 ? name.startsWith(start) && name.endsWith(rest.at(-1) ?? '') : name === part;
      return parents
        .flatMap((parent) =>
          (parent ? root.list(parent) : root.names).filter(fits).map((name) => (parent ? `${parent}/${name}` : name)),
        )
        .filter((path) => !/\.(?:md|json|ya?ml|toml|lock|txt|[cm]?[jt]sx?|py|rs|go)$/.test(path))
        .slice(0, MOST_READ);
    },
    [''],
  );
}
