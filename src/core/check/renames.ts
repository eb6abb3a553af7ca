import { posix } from 'node:path';
import type { Judged } from '../claims/model';
import type { TextEdit } from '../text/edits';

/** A file or folder that was just renamed. Both paths count from the project's root. */
export interface Rename {
  readonly from: string;
  readonly to: string;
}

/** The edits that make a text name the new paths. They need no history, so they work before any commit and outside git. */
export function renameEdits(claims: readonly Judged[], file: string, renames: readonly Rename[]): TextEdit[] {
  return claims.flatMap(({ claim: { kind, span, text }, verdict }) => {
    if ((kind !== 'path' && kind !== 'link') || verdict.kind === 'match') return [];
    // A record of the past is for its author to rewrite.
    if (verdict.kind === 'mismatch' && verdict.info) return [];
    const [, lead = '', path = '', rest = ''] = /^(@(?!\/)|)(.*?)(\/?(?:#.*|:\d[\d:-]*)?)$/.exec(text) ?? [];
    const written = kind === 'link' ? path.replaceAll('%20', ' ') : path;
    const renamed = renames
      .map((rename) => rewritten(written, posix.dirname(file), rename, kind === 'link'))
      .find(Boolean);
    if (renamed === undefined || /[`\p{Cc}]/u.test(renamed)) return [];
    const escaped = renamed.replace(/[ ()<>#?]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`);
    return [{ span, text: lead + (kind === 'link' ? escaped : renamed) + rest }];
  });
}

/** The new path, counted from where the old one was. A path that gives only the old one's end becomes the whole new one. */
function rewritten(written: string, folder: string, { from, to }: Rename, isLink: boolean): string | undefined {
  const bases = written.startsWith('/') ? ['.'] : isLink ? [folder] : ['.', folder];
  for (const base of bases) {
    const path = posix.join(base, written);
    if (path !== from && !path.startsWith(`${from}/`)) continue;
    const route = posix.relative(`/${base}`, `/${to}${path.slice(from.length)}`);
    return (route.startsWith('../') ? '' : (/^\.?\//.exec(written)?.[0] ?? '')) + route;
  }
  if (isLink || !from.endsWith(`/${written}`)) return undefined;
  const above = from.slice(0, -written.length);
  return to.startsWith(above) ? to.slice(above.length) : to;
}
