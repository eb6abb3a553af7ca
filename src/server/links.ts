import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { DocumentLink } from 'vscode-languageserver/node';
import { toRange } from './diagnostics';
import type { View } from './view';

/** A link from each claim that holds to the file that bears it out. */
export async function documentLinks({ buffer, checker, examined }: View): Promise<DocumentLink[]> {
  return (await examined).claims.flatMap(({ claim, verdict }) => {
    // The editor's own Markdown link goes to the heading, where this one would stop at the file.
    const hasAnchor = claim.kind === 'link' && claim.text.includes('#');
    if (verdict.kind !== 'match' || verdict.path === undefined || hasAnchor) return [];
    const target = pathToFileURL(join(checker.project.root, verdict.path)).href;
    return [{ range: toRange(buffer, claim.span), target }];
  });
}
