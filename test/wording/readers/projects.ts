import { findLeaks } from '../../../src/core/customer/leaks';
import { commandsOf } from '../../../src/core/project/commands';
import { isProduct, packagesOf } from '../../../src/core/project/packages';
import { stackOf, stackOfSources } from '../../../src/core/project/stack';

/** Files as `path` or `path = content`, joined by +. */
function folderOf(text) {
  const files = new Map<string, string>(text.split(' + ').map((file) => [...file.split(/ = (.*)/s), '']));
  const list = (path) => [
    ...new Set(
      [...files.keys()].flatMap((file) => (file.startsWith(path) ? file.slice(path.length).split('/')[0] : [])),
    ),
  ];
  return { names: list(''), read: (path) => files.get(path), list: (path) => list(`${path}/`) };
}

export const languages = (text) => stackOf(folderOf(text)).languages.join(' ');
export const sources = (text) => stackOfSources(folderOf(text)).languages.join(' ');
export const product = (path) => isProduct({ path });
export const frameworks = (text) => stackOf(folderOf(text)).frameworks.join(' ');
export const commands = (text) => commandsOf(folderOf(text), stackOf(folderOf(text))).map(({ command }) => command);
export const tests = (text) => commandsOf(folderOf(text), stackOf(folderOf(text))).find((each) => each.tests)?.command;
export const packages = (text) => packagesOf(folderOf(text), stackOf(folderOf(''))).map(({ path }) => path);

/** Whether a package is still found after a hundred files with this ending. */
export const isFoundAfter = (ending) =>
  packages([...Array.from({ length: 100 }, (_, at) => `a${at}${ending}`), 'web/go.mod'].join(' + ')).length > 0;

export const leak = (text) => findLeaks(text, { terms: [], callsigns: [], crew: [], published: '' })[0]?.kind;
