import { type Hover, type HoverParams, MarkupKind } from 'vscode-languageserver/node';
import { concealer } from '../core/check/secrets';
import type { Judged } from '../core/claims/model';
import type { Span } from '../core/text/edits';
import { redact } from '../core/text/secrets';
import { ago, dayOf } from '../core/text/words';
import { git } from '../io/git';
import { markdownFormat, paragraphs } from '../operations/format';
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

const FORMAT = markdownFormat(String);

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

/** The editor shows a diagnostic's message in the same hover, so there only the commit is added. */
async function aboutClaim(view: View, offset: number): Promise<Answer | undefined> {
  const { claims, secrets, findings } = await view.examined;
  const judged = claims.find(({ claim: { span } }) => span.start <= offset && offset <= span.end);
  if (!judged) return undefined;
  const { span } = judged.claim;
  const [verdict, evidence] = describe(judged);
  const isReported = judged.verdict.kind === 'mismatch' && findings.some((found) => found.span.start === span.start);
  const value = paragraphs(
    !isReported && `**${verdict}**: ${FORMAT.text(concealer(view.document.text, secrets)(evidence))}`,
    await aboutCommit(view, evidence),
  );
  return value === '' ? undefined : { span, value };
}

async function aboutCommit({ checker: { project } }: View, evidence: string): Promise<string | undefined> {
  const id = /\b(?:in|commit) ([\da-f]{7,40})\b/.exec(evidence)?.[1];
  const line = id && (await git(project, ['log', '-1', '--format=%aI%x00%an%x00%s', id, '--']));
  const [at, author, subject] = line?.trim().split('\0') ?? [];
  if (!id || !at || author === undefined || subject === undefined) return undefined;
  const when = `${ago(project.environment.now().getTime() - Date.parse(at))} (${dayOf(new Date(at))})`;
  return `${FORMAT.code(id)} ${FORMAT.text(redact(subject))}  \n${FORMAT.text(author)}, ${when}`;
}

function describe({ verdict }: Judged): [verdict: string, evidence: string] {
  switch (verdict.kind) {
    case 'match':
      return ['Verified', verdict.evidence];
    case 'mismatch':
      return ['Contradicted', verdict.evidence];
    case 'unknown':
      return ['Not verified', verdict.reason];
  }
}
