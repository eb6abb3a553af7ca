import type { Severity } from './codes';
import type { Diagnostic } from './diagnostic';

const COMMANDS: Record<Severity, string> = { error: 'error', warning: 'warning', info: 'notice' };

/** A diagnostic as a GitHub Actions workflow command. `file` is from the repository's root. */
export function toAnnotation(file: string, { code, severity, message, line, column, endLine, endColumn }: Diagnostic) {
  // GitHub takes columns only within one line.
  const columns = line === endLine && { col: column, endColumn };
  return workflowCommand(COMMANDS[severity], message, { file, line, endLine, ...columns, title: `Handshake ${code}` });
}

export function workflowCommand(name: string, message: string, properties: Readonly<Record<string, string | number>>) {
  const fields = Object.entries(properties).map(
    ([key, value]) => `${key}=${String(value).replace(/[%\r\n:,]/g, encodeURIComponent)}`,
  );
  return `::${name} ${fields.join(',')}::${message.replace(/[%\r\n]/g, encodeURIComponent)}`;
}
