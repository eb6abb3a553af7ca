import fc from 'fast-check';
import assert from 'node:assert/strict';
import { decode, encode } from '../../src/core/text/encoding';
import { parseYaml } from '../../src/core/text/yaml';
import { Sandbox } from '../support/sandbox';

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
});

describe('YAML as people type it', () => {
  it('is read with tabs among the spaces, and its ranges are those of the text', () => {
    const text = 'a:\n  b:\n\tc: one\n    d: two\n';
    const { value, tree } = parseYaml(text);
    assert.deepEqual(value, { a: { b: { c: 'one', d: 'two' } } });
    assert.equal(text.slice(...tree.getIn(['a', 'b', 'd'], true).range), 'two');
    assert.deepEqual(parseYaml('a:\n\t- b: 1\n\t\tc: 2\n').value, { a: [{ b: 1, c: 2 }] });
  });

  it('is read inside a code fence, and from config.YML', async () => {
    const project = new Sandbox({ '.handshake/config.YML': '```yaml\nbudget:\u00A0{ tokens: 60 }\n```\n' });
    assert.ok((await project.call('boot')).tokens <= 60);
  });
});
