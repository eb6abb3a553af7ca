import { isUtf8 } from 'node:buffer';

const WESTERN = 1252;
const PAGES = [WESTERN, 1251, 1250, 1253, 1254, 1255, 1256, 1257, 1258, 874];
const UPPER_BYTES = Uint8Array.from({ length: 128 }, (_, index) => 128 + index);

/**
 * The text that was meant, where Windows PowerShell has read UTF-8 in the system's code page and passed that on. It
 * starts its output with a byte order mark; without one, only the Western page is tried, since a short word in another
 * script can pass for UTF-8.
 */
export function undoCodePage(text: string): string {
  const body = text.replace(/^\uFEFF/, '');
  if (!/\P{ASCII}/u.test(body)) return body;
  for (const page of body === text ? [WESTERN] : PAGES) {
    // Without `stream`, some versions of Node decode the Western page as Latin-1.
    const upper = new TextDecoder(`windows-${page}`).decode(UPPER_BYTES, { stream: true });
    const narrow = body.replace(/\P{ASCII}/gu, (unit) =>
      upper.includes(unit) ? String.fromCharCode(128 + upper.indexOf(unit)) : '\xFF',
    );
    const bytes = Buffer.from(narrow, 'latin1');
    if (isUtf8(bytes)) return bytes.toString();
  }
  return body;
}
