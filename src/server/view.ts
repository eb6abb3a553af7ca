import { TextDocument } from 'vscode-languageserver-textdocument';
import type { Document } from '../core/document/model';
import type { Examined, FileExaminer } from '../operations/check/examiner';

/** One version of an open file. Its examination may wait for git, so what needs only the text does not wait for it. */
export interface View {
  readonly buffer: TextDocument;
  readonly document: Document;
  readonly checker: FileExaminer;
  /** From the project's root. */
  readonly path: string;
  readonly examined: Promise<Examined>;
}
