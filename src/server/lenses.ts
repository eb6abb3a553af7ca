import type { CodeLens } from 'vscode-languageserver/node';
import { lineSpan } from '../core/check/finding';
import { classify } from '../core/document/classify';
import { countTokens } from '../core/text/tokens';
import { count } from '../core/text/words';
import { toRange } from './diagnostics';
import type { View } from './view';

/** What each main section and each list costs a model, its subsections included. */
export function tokenLenses({ buffer, document, path }: View): CodeLens[] {
  const kind = classify(path, document);
  if (kind === 'other' || kind === 'convention') return [];
  const { text, lines, sections } = document;
  return sections
    .filter(({ level, named, parent }) => level < 7 && (level <= 2 || !parent || named.list !== undefined))
    .filter(({ heading, span }) => !isEmpty(text.slice(heading.end, span.end)))
    .map(({ heading, span }) => ({
      range: toRange(buffer, lineSpan(lines, lines.indexOf(heading.start))),
      // Without a command the lens is a label.
      command: { title: `about ${count(countTokens(text.slice(span.start, span.end)), 'token')}`, command: '' },
    }));
}

/** Further headings and comments, such as the markers of a generated block, are no content. */
function isEmpty(body: string): boolean {
  return body.split('\n').every((line) => /^\s*(?:#{1,6} .*|<!--.*-->)?\s*$/.test(line));
}
