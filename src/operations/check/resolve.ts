import type { Diagnostic } from '../../core/check/diagnostic';
import { silenceFix } from '../../core/check/silence';
import { parseDocument } from '../../core/document/parse';
import { applyEdits } from '../../core/text/edits';
import type { Context } from '../operation';
import { Projects, realFolder } from './projects';

export interface Resolution extends Pick<Diagnostic, 'line' | 'message'> {
  /** Absolute. */
  readonly path: string;
  readonly by: 'fixing' | 'ignoring';
}

/** A file's text with one reported finding fixed or ignored. Lines may have moved since; one that is gone changes nothing. */
export async function resolveFinding(text: string, wanted: Resolution, context: Context): Promise<string> {
  const { checker, path } = await new Projects(context, [realFolder(context.cwd)]).place(wanted.path);
  const document = parseDocument(text);
  const { findings } = await checker.examine(path, document);
  const alike = findings.filter(({ message }) => message === wanted.message);
  const found = alike.find(({ span }) => document.lines.position(span.start).line === wanted.line) ?? alike[0];
  const fix = found && (wanted.by === 'fixing' ? found.fixes.find(({ safe }) => safe) : silenceFix(document, found));
  return applyEdits(text, fix?.edits() ?? []);
}
