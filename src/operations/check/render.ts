import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { version } from '../../../package.json';
import { toAnnotation, workflowCommand } from '../../core/check/annotations';
import { CODES } from '../../core/check/codes';
import type { Diagnostic } from '../../core/check/diagnostic';
import { codeFrame } from '../../core/check/frame';
import { toSarif } from '../../core/check/sarif';
import { count, listSome } from '../../core/text/words';
import { isInside, relativePath } from '../../io/files';
import { privatePath } from '../../io/private';
import { type Format, paragraphs, titledList } from '../format';
import type { CheckedFile, Report } from './check';

/** Past this many diagnostics, each takes one line. */
const MOST_FRAMES = 30;
const MOST_DRIFT = 10;

type Entry = Diagnostic & Pick<CheckedFile, 'path' | 'kind'>;

export function renderReport(
  report: Report,
  format: Format,
  as: 'text' | 'json' | 'sarif' | 'github' = 'text',
): string {
  if (as === 'text') return renderText(report, format);
  if (as === 'github') return renderAnnotations(report, format);
  return format.block(JSON.stringify(as === 'json' ? report : sarifOf(report), undefined, 2), 'json');
}

function renderText(report: Report, format: Format): string {
  const absolute = (path: string) => resolve(report.root, path);
  const label = (path: string) =>
    isInside(report.root, absolute(path)) ? relativePath(report.cwd, absolute(path)) : path;
  const all = report.files.flatMap(({ path, kind, diagnostics }) =>
    diagnostics.map((diagnostic) => ({ path, kind, ...diagnostic })),
  );
  const place = ({ path, line, column }: Entry) =>
    format.link(`${label(path)}:${line}:${column}`, absolute(privatePath(report.root, path) ?? path), line);
  const head = (entry: Entry) =>
    `${place(entry)}: ${entry.severity} ${format.code(entry.code)}: ${format.text(entry.message)}`;
  // Nearly every context file of a busy project has drifted, which must not bury what is really wrong.
  const drift = new Set(
    all.filter(({ kind, code, severity }) => kind === 'context' && code === 'stale' && severity === 'info'),
  );
  const others = all.filter((entry) => !drift.has(entry));
  const framed = worthFraming(others);
  const entries = others.map((entry) =>
    framed.has(entry) ? `${head(entry)}\n${format.block(codeFrame(entry))}` : head(entry),
  );
  const more = drift.size > MOST_DRIFT ? [`and ${count(drift.size - MOST_DRIFT, 'more file')}`] : [];
  const fixed = report.fixed.map(({ path, title }) => `${format.text(label(path))}: ${format.text(title)}`);
  const skipped = report.files.filter(({ kind }) => kind === 'other').map(({ path }) => format.text(label(path)));
  return paragraphs(
    titledList(format, 'Fixed', fixed),
    ...entries,
    titledList(format, 'Drift', [...[...drift].slice(0, MOST_DRIFT).map(head), ...more]),
    skipped.length > 0 && `Not checked, being neither a handshake nor a context file: ${listSome(skipped, 5)}.`,
    ...report.notes.map((note) => format.text(note)),
    summary(report, all, format),
  );
}

function worthFraming(entries: readonly Entry[]): Set<Entry> {
  const isNote = ({ severity }: Entry) => Number(severity === 'info');
  const onLines = entries.filter(({ code }) => CODES[code].about !== 'file');
  return new Set(onLines.sort((a, b) => isNote(a) - isNote(b)).slice(0, MOST_FRAMES));
}

function summary({ files, claims, since, failed }: Report, diagnostics: readonly Diagnostic[], format: Format) {
  const checked = files.filter(({ kind }) => kind !== 'other').length;
  if (files.length === 0 && !failed)
    return `No handshake or context file is here. ${format.code('handshake boot')} creates one.`;
  if (checked === 0) return undefined;
  const tally = (['error', 'warning', 'info'] as const)
    .map((severity) => ({ severity, total: diagnostics.filter((it) => it.severity === severity).length }))
    .filter(({ total }) => total > 0)
    .map(({ severity, total }) => count(total, severity === 'info' ? 'note' : severity));
  const fixable = diagnostics.filter(({ fix }) => fix !== undefined).length;
  const isOnlyAge = !failed && diagnostics.some(({ severity }) => severity !== 'info');
  return [
    `${tally.join(', ') || (failed ? 'The check is incomplete' : 'No problems')}${since ? ` since ${format.text(since)}` : ''} in ${count(checked, 'file')}.`,
    claims.match + claims.mismatch + claims.unknown > 0 &&
      `Claims: ${claims.match} verified, ${claims.mismatch} contradicted, ${claims.unknown} unknown.`,
    fixable > 0 && `${format.code('handshake check --fix')} can fix ${fixable}.`,
    isOnlyAge && `Age alone fails only with ${format.code('--strict')}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

function renderAnnotations(report: Report, format: Format): string {
  const { files, notes, root, repository = root } = report;
  const lines = [
    ...files.flatMap(({ path, diagnostics }) =>
      diagnostics.map((diagnostic) => toAnnotation(relativePath(repository, resolve(root, path)), diagnostic)),
    ),
    ...notes.map((note) => workflowCommand('warning', note, { title: 'Handshake' })),
  ];
  const all = files.flatMap(({ diagnostics }) => diagnostics);
  return paragraphs(lines.length > 0 && format.block(lines.join('\n')), summary(report, all, format));
}

function sarifOf({ files, notes, root, repository }: Report) {
  const base = repository ?? root;
  const uri = (path: string) =>
    isInside(base, path)
      ? relativePath(base, path).split('/').map(encodeURIComponent).join('/')
      : pathToFileURL(path).href;
  return toSarif(
    files.map(({ path, diagnostics }) => ({ uri: uri(resolve(root, path)), diagnostics })),
    version,
    notes,
  );
}
