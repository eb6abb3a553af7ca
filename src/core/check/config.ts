import { closest, distance } from 'fastest-levenshtein';
import { parseConfig } from '../config/parse';
import { configSchema } from '../config/schema';
import { Lines } from '../text/lines';
import { CODES } from './codes';
import { type Finding, finding, lineSpan } from './finding';

/** The faults of a config. A newer Handshake may have added keys and codes, so an unknown one counts only as a typo. */
export function configFindings(text: string): Finding[] {
  const lines = new Lines(text);
  const { config, problems } = parseConfig(text);
  return [
    ...problems.map(({ line, message }) =>
      finding('config', lineSpan(lines, line - 1), `${message}. Until it is corrected, its defaults apply.`),
    ),
    ...typos(text, Object.keys(config), Object.keys(configSchema.shape)),
    ...typos(text, Object.keys(config.check?.severity ?? {}), Object.keys(CODES)),
  ];
}

function typos(text: string, keys: readonly string[], known: readonly string[]): Finding[] {
  return keys.flatMap((key) => {
    const meant = /^[\w-]{3,40}$/.test(key) && !known.includes(key) ? closest(key, known) : undefined;
    if (meant === undefined || distance(key, meant) > 2) return [];
    const start = text.search(new RegExp(`(?<![\\w-])${key}(?=["']?\\s*:)`));
    if (start < 0) return [];
    const span = { start, end: start + key.length };
    const fix = { title: `Change to "${meant}"`, safe: false, edits: () => [{ span, text: meant }] };
    const message = `"${key}" has no effect. Did you mean "${meant}"?`;
    return [finding('config', span, message, { severity: 'warning', fixes: [fix] })];
  });
}
