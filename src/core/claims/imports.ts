import { posix } from 'node:path';
import type { Document } from '../document/model';
import { folderOf } from './evidence';
import { mentionsIn } from './mentions';
import { passagesOf } from './passages';

const IMPORT = /^@([\w.].*\.(?:md|mdx|mdc))$/;

/** For each Markdown file that a text loads with `@path`: where it is if counted from the text, and from the root. */
export function importsOf(path: string, document: Document): string[][] {
  if (!/@\S{1,300}\.md/.test(document.text)) return [];
  const mentions = passagesOf(document).flatMap((passage) => (passage.code ? [] : mentionsIn(passage)));
  return mentions.flatMap(({ path: written, place }) => {
    const target = place === 'prose' ? IMPORT.exec(written)?.[1] : undefined;
    const places = target === undefined ? [] : [posix.join(folderOf(path), target), posix.normalize(target)];
    return target === undefined ? [] : [places.filter((each) => !each.startsWith('../'))];
  });
}
