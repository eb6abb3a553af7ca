import { type CodeAction, CodeActionKind, type CodeActionParams, type WorkspaceEdit } from 'vscode-languageserver/node';
import { difference, type Finding } from '../core/check/finding';
import { fixableNow, fixAll } from '../core/check/fix';
import { silenceFileFix, silenceFix } from '../core/check/silence';
import { parseDocument } from '../core/document/parse';
import type { TextEdit } from '../core/text/edits';
import { toLspDiagnostics, toRange } from './diagnostics';
import type { View } from './view';

export const FIX_ALL = `${CodeActionKind.SourceFixAll}.handshake`;

/** A selection can cover any number of findings, and each fix is worked out in full. */
const MOST_FINDINGS = 30;

/** The quick fixes on the lines of a range; and, when a client asks for it as on save, all that `--fix` would do. */
export async function codeActions(view: View, { range, context: { only } }: CodeActionParams): Promise<CodeAction[]> {
  const { buffer, document } = view;
  const isAsked = (kind: string) => only?.some((asked) => `${kind}.`.startsWith(`${asked}.`));
  const [from, to] = [document.lines.start(range.start.line), document.lines.start(range.end.line + 1)];
  const { findings } = await view.examined;
  const isHere = ({ span }: Finding) => span.end >= from && (span.start < to || to === buffer.getText().length);
  const here = isAsked(CodeActionKind.QuickFix) === false ? [] : findings.filter(isHere).slice(0, MOST_FINDINGS);
  // What the cursor or the selection touches is what the user means; else the whole line.
  const [start, end] = [buffer.offsetAt(range.start), buffer.offsetAt(range.end)];
  const touched = here.filter(({ span }) => span.start <= end && start <= span.end);
  const meant = touched.length > 0 ? touched : here;
  const fixable = fixableNow(findings);
  const offersAll = fixable.length > 1 && meant.some((found) => fixable.includes(found));
  const actions = [
    ...meant.flatMap((found) => found.fixes.flatMap((fix) => quickFix(view, found, fix))),
    ...(offersAll ? await fixAllAction(view, CodeActionKind.QuickFix, 'Fix all that can be fixed safely') : []),
    ...meant.flatMap((found) => quickFix(view, found, silenceFix(document, found))),
    ...meant.flatMap((found) => quickFix(view, found, silenceFileFix(document, found.code))),
    ...(isAsked(FIX_ALL) ? await fixAllAction(view, FIX_ALL, 'Apply all safe Handshake fixes') : []),
  ];
  return actions.filter(({ title }, index) => actions.findIndex((other) => other.title === title) === index);
}

function quickFix(view: View, found: Finding, fix: Finding['fixes'][number] | undefined): CodeAction[] {
  const edits = fix?.edits() ?? [];
  if (!fix || edits.length === 0) return [];
  const diagnostics = toLspDiagnostics(view.buffer, [found]);
  const kind = CodeActionKind.QuickFix;
  return [{ title: fix.title, kind, diagnostics, isPreferred: fix.safe, edit: toEdit(view, edits) }];
}

async function fixAllAction(view: View, kind: CodeActionKind, title: string): Promise<CodeAction[]> {
  const { checker, path, document } = view;
  const { text } = await fixAll(
    document.text,
    async (draft) => (await checker.examine(path, parseDocument(draft))).findings,
  );
  if (text === document.text) return [];
  return [{ title, kind, edit: toEdit(view, [difference(document.text, text)]) }];
}

function toEdit({ buffer }: View, edits: readonly TextEdit[]): WorkspaceEdit {
  return {
    changes: { [buffer.uri]: edits.map(({ span, text }) => ({ range: toRange(buffer, span), newText: text })) },
  };
}
