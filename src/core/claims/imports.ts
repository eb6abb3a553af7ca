import { posix } from 'node:path';
import { parseDocument } from '../document/parse';
import { folderOf } from './evidence';
import { mentionsIn } from './mentions';
import { passagesOf } from './passages';

const IMPORT = /^@([\w.].*\.(?:md|mdx|mdc))$/;

/** For each Markdown file that a text loads with `@path`: where it is if counted from the text, and from the root. */
export function importsOf(path: string, text: string): string[][] {
  if (!/@\S{1,300}\.md/.test(text)) return [];
  const mentions = passagesOf(parseDocument(text)).flatMap((passage) => (passage.code ? [] : mentionsIn(passage)));
  return mentions.flatMap(({ path: written, place }) => {
    const target = place === 'prose' ? IMPORT.exec(written)?.[1] : undefined;
    const places = target === undefined ? [] : [posix.join(folderOf(path), target), posix.normalize(target)];
    return target === undefined ? [] : [places.filter((each) => !each.startsWith('../'))];
  });
}
