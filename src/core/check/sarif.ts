import { type Code, CODES, type Severity } from './codes';
import type { Diagnostic } from './diagnostic';
import { HELP } from './help';

const LEVELS: Record<Severity, string> = { error: 'error', warning: 'warning', info: 'note' };

/** A SARIF 2.1.0 log. Each `uri` is from the repository's root, as code scanning wants it, or absolute. */
export function toSarif(
  files: readonly { uri: string; diagnostics: readonly Diagnostic[] }[],
  version: string,
  notes: readonly string[],
) {
  const rules = (Object.keys(CODES) as Code[]).map(toRule);
  const results = files.flatMap(({ uri, diagnostics }) =>
    diagnostics.map(({ code, severity, message, line, column, endLine, endColumn }) => ({
      ruleId: code,
      ruleIndex: rules.findIndex(({ id }) => id === code),
      level: LEVELS[severity],
      message: { text: message },
      locations: [
        {
          physicalLocation: {
            artifactLocation: { uri },
            region: { startLine: line, startColumn: column, endLine, endColumn },
          },
        },
      ],
    })),
  );
  const toolExecutionNotifications = notes.map((text) => ({ level: 'warning', message: { text } }));
  const invocations = [{ executionSuccessful: true, toolExecutionNotifications }];
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      { tool: { driver: { name: 'Handshake', version, rules } }, invocations, columnKind: 'utf16CodeUnits', results },
    ],
  };
}

function toRule(id: Code) {
  const { severity, summary } = CODES[id];
  const help = `${HELP[id]} \`check.severity\` in .handshake/config.yaml changes this rule's level.`;
  return {
    id,
    shortDescription: { text: summary },
    fullDescription: { text: `${summary} ${HELP[id]}` },
    help: { text: help, markdown: help },
    defaultConfiguration: { level: LEVELS[severity] },
  };
}
