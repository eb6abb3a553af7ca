import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { windows1252fromString, windows1252toString } from '@exodus/bytes/single-byte.js';

export interface Encoding {
  readonly name: 'utf-8' | 'utf-16le' | 'utf-16be' | 'windows-1252';
  readonly bom: boolean;
  /** In a UTF-8 file with stray bytes: by the text of each line outside ASCII, how its occurrences were saved. */
  readonly saved?: ReadonlyMap<string, readonly Buffer[]>;
}

export const UTF8: Encoding = { name: 'utf-8', bom: false };

/** The text and how it was saved, such that `encode` gives the same bytes back; undefined for binary data. */
export function decode(bytes: Buffer): Decoded | undefined {
  const marked = getBOMEncoding(bytes);
  const body = bytes.subarray(marked === 'utf-8' ? 3 : marked ? 2 : 0);
  const isWide = marked ? marked !== 'utf-8' : body.includes(0);
  const decoded = isWide ? decodeWide(body, marked) : decodeNarrow(body, marked !== null);
  return decoded && !isBinary(decoded.text) ? decoded : undefined;
}

/** A character that Windows-1252 lacks is written as a character reference, which Markdown shows as itself. */
export function encode(text: string, { name, bom, saved }: Encoding): Buffer {
  const whole = bom ? `\uFEFF${text}` : text;
  switch (name) {
    case 'utf-16le':
      return Buffer.from(whole, 'utf16le');
    case 'utf-16be':
      return Buffer.from(whole, 'utf16le').swap16();
    case 'windows-1252': {
      const known = windows1252toString(Uint8Array.from({ length: 256 }, (_, byte) => byte));
      const escape = (character: string) => (known.includes(character) ? character : `&#${character.codePointAt(0)};`);
      return Buffer.from(windows1252fromString(text.replace(/\P{ASCII}/gu, escape)));
    }
    case 'utf-8': {
      if (!saved) return Buffer.from(whole);
      const left = new Map([...saved].map(([line, forms]) => [line, forms.toReversed()]));
      const lines = text.split(LINE_ENDS).map((line) => left.get(line)?.pop() ?? Buffer.from(line));
      return Buffer.concat([Buffer.from(bom ? '\uFEFF' : ''), ...lines]);
    }
  }
}

interface Decoded {
  readonly text: string;
  readonly encoding: Encoding;
}

const LINE_ENDS = /([\r\n]+)/;

/** Without a mark, UTF-16 is the byte order in which a good part of the text is ASCII. */
function decodeWide(bytes: Buffer, marked: string | null): Decoded | undefined {
  if (bytes.length % 2 === 1) return undefined;
  return (['utf-16le', 'utf-16be'] as const)
    .map((name) => ({
      text: (name === 'utf-16be' ? Buffer.from(bytes).swap16() : bytes).toString('utf16le'),
      encoding: { name, bom: marked !== null },
    }))
    .find(({ text, encoding }) => {
      const head = text.slice(0, 256);
      return marked ? encoding.name === marked : head.replace(/[\u0100-\uFFFF]/g, '').length > head.length / 4;
    });
}

/** A byte that was pasted into a UTF-8 file from elsewhere does not make the file Windows-1252. */
function decodeNarrow(bytes: Buffer, bom: boolean): Decoded {
  const whole = asUtf8(bytes);
  if (whole !== undefined) return { text: whole, encoding: { name: 'utf-8', bom } };

  let utf8Lead = 0;
  const readRun = (run: string) => {
    const part = Buffer.from(run, 'latin1');
    const text = asUtf8(part);
    utf8Lead += text === undefined ? -1 : 1;
    return text ?? windows1252toString(part);
  };
  const saved = new Map<string, Buffer[]>();
  const lines = bytes
    .toString('latin1')
    .split(LINE_ENDS)
    .map((raw) => {
      const line = raw.replace(/[\x80-\xFF]+/g, readRun);
      const form = /[\x80-\xFF]/.test(raw) && Buffer.from(raw, 'latin1');
      if (form && !saved.get(line)?.push(form)) saved.set(line, [form]);
      return line;
    });
  return bom || utf8Lead >= 0
    ? { text: lines.join(''), encoding: { name: 'utf-8', bom, saved } }
    : { text: windows1252toString(bytes), encoding: { name: 'windows-1252', bom } };
}

function asUtf8(bytes: Buffer): string | undefined {
  const text = bytes.toString('utf8');
  return Buffer.from(text).equals(bytes) ? text : undefined;
}

function isBinary(text: string): boolean {
  // eslint-disable-next-line no-control-regex -- control characters are the sign of binary data
  return text.includes('\0') || (text.slice(0, 4096).match(/[\x01-\x08\x0E-\x19\x1C-\x1F]/g)?.length ?? 0) > 8;
}
