import { type Hover, type HoverParams, MarkupKind } from 'vscode-languageserver/node';
import { concealer } from '../core/check/secrets';
import type { Judged } from '../core/claims/model';
import type { Span } from '../core/text/edits';
import { markdownFormat } from '../operations/format';
import { toRange } from './diagnostics';
import { vocabularyAt } from './frontmatter';
import type { View } from './view';

/** A frontmatter word's meaning, or a claim's verdict with its evidence. */
export async function hover(view: View, { position }: HoverParams): Promise<Hover | null> {
  const offset = view.buffer.offsetAt(position);
  const found = aboutWord(view, offset) ?? (await aboutClaim(view, offset));
  if (!found) return null;
  return { contents: { kind: MarkupKind.Markdown, value: found.value }, range: toRange(view.buffer, found.span) };
}

interface Answer {
  readonly span: Span;
  readonly value: string;
}

function aboutWord(view: View, offset: number): Answer | undefined {
  const { text } = view.document;
  const before = /[\w.-]*$/.exec(text.slice(Math.max(0, offset - 40), offset))?.[0] ?? '';
  const word = before + (/^[\w.-]*/.exec(text.slice(offset, offset + 40))?.[0] ?? '');
  const start = offset - before.length;
  const meaning = vocabularyAt(view, start)?.words.get(word.toLowerCase());
  if (meaning === undefined) return undefined;
  return { span: { start, end: start + word.length }, value: `\`${word}\`: ${meaning}` };
}

async function aboutClaim({ examined, document }: View, offset: number): Promise<Answer | undefined> {
  const { claims, secrets } = await examined;
  const judged = claims.find(({ claim: { span } }) => span.start <= offset && offset <= span.end);
  if (!judged) return undefined;
  const [verdict, evidence] = describe(judged);
  const plain = markdownFormat(String).text(concealer(document.text, secrets)(evidence));
  return { span: judged.claim.span, value: `**${verdict}**: ${plain}` };
}

function describe({ verdict }: Judged): [verdict: string, evidence: string] {
  switch (verdict.kind) {
    case 'match':
      return ['Verified (match)', verdict.evidence];
    case 'mismatch':
      return ['Contradicted (mismatch)', verdict.evidence];
    case 'unknown':
      return ['Unknown', verdict.reason];
  }
}
