import { parseConfig } from '../config/parse';
import { configSchema } from '../config/schema';
import { Lines } from '../text/lines';
import { CODES } from './codes';
import { type Finding, finding, lineSpan } from './finding';
import { typoFindings } from './typos';

/** The faults of a config. */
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
  const written = [...text.matchAll(/(?<![\w-])[\w-]+(?=["']? ?:)/g)];
  return keys.flatMap((key) => {
    const start = written.find(([word]) => word === key)?.index;
    return start === undefined ? [] : typoFindings('config', key, { start, end: start + key.length }, known);
  });
}
