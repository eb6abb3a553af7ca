export interface Encoding {
  readonly name: 'utf-8' | 'utf-16le' | 'utf-16be' | 'windows-1252';
  readonly bom: boolean;
}

export const UTF8: Encoding = { name: 'utf-8', bom: false };

// Bytes 0x80 to 0x9F. Node's own windows-1252 decoder reads them as Latin-1 in some releases.
const WINDOWS_HIGH = '€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8DŽ\x8F\x90‘’“”•–—˜™š›œ\x9DžŸ';

/** The text and how it was saved, such that `encode` gives the same bytes back; undefined for binary data. */
export function decode(bytes: Buffer): { text: string; encoding: Encoding } | undefined {
  const encoding = detect(bytes);
  const wide = encoding.name === 'utf-16le' || encoding.name === 'utf-16be';
  if (wide && bytes.length % 2 === 1) return undefined;
  const text = decodeAs(bytes.subarray(encoding.bom ? (wide ? 2 : 3) : 0), encoding.name);
  // eslint-disable-next-line no-control-regex -- control characters are the sign of binary data
  const controls = text.slice(0, 4096).match(/[\x01-\x08\x0E-\x19\x1C-\x1F]/g)?.length ?? 0;
  return text.includes('\0') || controls > 8 ? undefined : { text, encoding };
}

/** A character that Windows-1252 lacks is written as a character reference, which Markdown shows as itself. */
export function encode(text: string, encoding: Encoding): Buffer {
  const body = encoding.bom ? `\uFEFF${text}` : text;
  switch (encoding.name) {
    case 'utf-8':
      return Buffer.from(body, 'utf8');
    case 'utf-16le':
      return Buffer.from(body, 'utf16le');
    case 'utf-16be':
      return Buffer.from(body, 'utf16le').swap16();
    case 'windows-1252': {
      const narrow = text.replace(/[\u0100-\u{10FFFF}]/gu, (character) => {
        const index = WINDOWS_HIGH.indexOf(character);
        return index >= 0 ? String.fromCharCode(0x80 + index) : `&#${character.codePointAt(0)};`;
      });
      return Buffer.from(encoding.bom ? `\xEF\xBB\xBF${narrow}` : narrow, 'latin1');
    }
  }
}

function detect(bytes: Buffer): Encoding {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return { name: 'utf-16le', bom: true };
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return { name: 'utf-16be', bom: true };
  const head = bytes.subarray(0, 512);
  if (head.includes(0)) {
    const zeros = (parity: number) => head.filter((byte, index) => byte === 0 && index % 2 === parity).length;
    const [even, odd] = [zeros(0), zeros(1)];
    if (odd > head.length / 8 && even < odd / 4) return { name: 'utf-16le', bom: false };
    if (even > head.length / 8 && odd < even / 4) return { name: 'utf-16be', bom: false };
  }
  const bom = bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf;
  return { name: Buffer.from(bytes.toString('utf8')).equals(bytes) ? 'utf-8' : 'windows-1252', bom };
}

function decodeAs(bytes: Buffer, name: Encoding['name']): string {
  switch (name) {
    case 'utf-8':
      return bytes.toString('utf8');
    case 'utf-16le':
      return bytes.toString('utf16le');
    case 'utf-16be':
      return Buffer.from(bytes).swap16().toString('utf16le');
    case 'windows-1252':
      return bytes.toString('latin1').replace(/[\x80-\x9F]/g, (c) => WINDOWS_HIGH.charAt(c.charCodeAt(0) - 0x80));
  }
}
