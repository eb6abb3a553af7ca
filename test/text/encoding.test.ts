import assert from 'node:assert/strict';
import fc from 'fast-check';
import { decode, encode } from '../../src/core/text/encoding';

describe('encodings', () => {
  it('gives back the same bytes for any file that it reads as text', () => {
    const lead = fc.constantFrom([], [0xef, 0xbb, 0xbf], [0xff, 0xfe], [0xfe, 0xff]);
    const property = fc.property(lead, fc.array(fc.integer({ min: 9, max: 255 })), (bom, rest) => {
      const bytes = Buffer.from([...bom, ...rest]);
      const decoded = decode(bytes);
      if (decoded) assert.deepEqual(encode(decoded.text, decoded.encoding), bytes);
    });
    fc.assert(property, { seed: 1, numRuns: 1000 });
  });

  it('reads Windows-1252, and UTF-16 without a mark', () => {
    assert.equal(decode(Buffer.from([0x93, 0x80, 0xe9, 0x94])).text, '“€é”');
    assert.equal(decode(Buffer.from('# Shop\n', 'utf16le')).text, '# Shop\n');
  });

  const mixed = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));

  it('keeps a UTF-8 file with a stray byte in UTF-8, and keeps that byte', () => {
    const bytes = mixed('# Shop – 日本\r\n- caf', [0xe9], '\r\n- café\r\n');
    const { text, encoding } = decode(bytes);
    assert.equal(text, '# Shop – 日本\r\n- café\r\n- café\r\n');
    assert.deepEqual(encode(`${text}- Größe Φ\r\n`, encoding), mixed(bytes, '- Größe Φ\r\n'));
  });

  it('gives back the same bytes for any mix of UTF-8 and stray bytes', () => {
    const part = fc.constantFrom('é', '日', '\n', '\r\n', 'a', '\uFEFF', [0xe9], [0x93], [0xc3]);
    const property = fc.property(fc.array(part, { maxLength: 20, size: 'max' }), (parts) => {
      const { text, encoding } = decode(mixed(...parts));
      assert.deepEqual(encode(text, encoding), mixed(...parts));
    });
    fc.assert(property, { seed: 1, numRuns: 2000 });
  });

  it('keeps Windows-1252 in which two bytes happen to be UTF-8, and escapes what it lacks', () => {
    const { text, encoding } = decode(Buffer.from('\x84gro\xDF\x93 und sch\xF6n', 'latin1'));
    assert.equal(text, '„groß“ und schön');
    assert.equal(encode('€ é Φ 😀', encoding).toString('latin1'), '\x80 \xE9 &#934; &#128512;');
  });

  it('refuses binary data', () => {
    assert.equal(decode(Buffer.from('\x89PNG\r\n\x1A\n\0\0\0\rIHDR\0\0\0\x10\0\0\0\x10', 'latin1')), undefined);
  });
});
