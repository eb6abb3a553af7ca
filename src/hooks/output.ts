import { dropInvisible } from '../core/text/invisible';
import { shorten } from '../core/text/words';

/** Claude Code and Codex cut a hook's text at about 10,000. */
const MAX_OUTPUT_BYTES = 9000;

/** The last paragraphs name what was left out, and hold this turn's adjustments. */
const KEPT_ENDING = 1200;
const CUT = '[Cut here to fit. `handshake boot --peek` prints the rest.]';

/** The line to print. Where escapes would take it over the limit, the text is cut before its last paragraphs. */
export function serialise(text: string, answer: (text: string) => object | undefined): string {
  const ending = text.indexOf('\n\n', text.length - KEPT_ENDING);
  const split = ending > 0 ? ending : text.length;
  let fitted = text;
  for (let length = split; ; fitted = `${shorten(text.slice(0, split), length)}\n${CUT}${text.slice(split)}`) {
    const value = answer(dropInvisible(fitted));
    const line = value ? `${JSON.stringify(value)}\n` : '';
    if (Buffer.byteLength(line) < MAX_OUTPUT_BYTES || length === 0) return line;
    length = Math.floor(length * 0.95);
  }
}

/** Windows PowerShell passes a program's output on in the console's code page, which spares only ASCII. */
export function forConsole(json: string): string {
  if (process.platform !== 'win32') return json;
  return json.replace(/[^\n -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}
