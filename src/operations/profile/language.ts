import * as l10n from '@vscode/l10n';
import german from '../../../l10n/bundle.l10n.de.json';
import spanish from '../../../l10n/bundle.l10n.es.json';
import { isRecord, parseJson } from '../../core/data';
import type { Translate } from '../../core/profile/explain';
import type { Environment } from '../../io/environment';

const BUNDLES: Readonly<Record<string, l10n.l10nJsonFormat>> = { de: german, es: spanish };

/** Translates from the editor's own bundles: into its display language when it is the host, else into the locale's. */
export function translator({ variables }: Pick<Environment, 'variables'>): Translate {
  const editor = parseJson(variables.VSCODE_NLS_CONFIG ?? '');
  const locale = [
    isRecord(editor) ? (editor.resolvedLanguage ?? editor.locale) : undefined,
    variables.LC_ALL,
    variables.LC_MESSAGES,
    variables.LANG,
  ].find((name) => typeof name === 'string' && name !== '');
  const contents = BUNDLES[/^[a-z]{2}(?![a-z])/.exec(String(locale))?.[0] ?? ''] ?? {};
  return (message, ...values) => {
    // The library keeps one bundle for the whole process.
    l10n.config({ contents });
    return l10n.t(message, ...values);
  };
}
