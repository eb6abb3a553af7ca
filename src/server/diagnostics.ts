import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { type Diagnostic, DiagnosticSeverity, type Range } from 'vscode-languageserver/node';
import type { Severity } from '../core/check/codes';
import type { Finding } from '../core/check/finding';
import { kindByName } from '../core/document/classify';
import type { Span } from '../core/text/edits';

const SEVERITIES: Record<Severity, DiagnosticSeverity> = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  info: DiagnosticSeverity.Information,
};

export function toLspDiagnostics(buffer: TextDocument, findings: readonly Finding[]): Diagnostic[] {
  return findings.map(({ code, severity, message, span }) => ({
    source: 'handshake',
    code,
    message,
    severity: SEVERITIES[severity],
    range: toRange(buffer, span),
  }));
}

/** Links each code to its table in the manual, which is installed beside the bundles. */
export function linkedToManual(diagnostics: readonly Diagnostic[], dist: string): Diagnostic[] {
  const href = `${pathToFileURL(join(dist, '..', 'docs', 'checking.md')).href}#diagnostics`;
  return diagnostics.map((diagnostic) => ({ ...diagnostic, codeDescription: { href } }));
}

/** What is said of a buffer past the size limit. It is not parsed, so only its name can tell that it is ours. */
export function tooLarge(uri: string): Diagnostic[] {
  if (kindByName(uri) === 'other') return [];
  const start = { line: 0, character: 0 };
  const message = 'This file is too large to check: the limit is 5 MB. Move its history into another file.';
  return [
    { source: 'handshake', code: 'unreadable', severity: SEVERITIES.error, message, range: { start, end: start } },
  ];
}

export function toRange(buffer: TextDocument, { start, end }: Span): Range {
  return { start: buffer.positionAt(start), end: buffer.positionAt(end) };
}
