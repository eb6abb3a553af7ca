import fc from 'fast-check';
import assert from 'node:assert/strict';
import { finding } from '../../src/core/check/finding';
import { silenceFix, silencer } from '../../src/core/check/silence';
import { parseDocument } from '../../src/core/document/parse';
import { applyEdits } from '../../src/core/text/edits';
import { afterRename, codes, crew, daysAgo, TOKEN } from './support';

/** Whether a finding on the word HERE is silenced. */
function isSilenced(text, code = 'dead-path') {
  const start = text.search(/(?<!")HERE/);
  return silencer(parseDocument(text))(code, { start, end: start + 4 });
}

describe('ignore comments', () => {
  const SILENCED = [
    '- HERE <!-- handshake-ignore dead-path -->',
    '- HERE <!-- handshake-ignore -->',
    '- HERE <!--handshake-ignore stale, dead-path -- it comes back in May-->',
    '- HERE <!-- handshake-ignore -- it comes back -->',
    '<!-- handshake-ignore dead-path -->\r\n\r\nHERE',
    '<!-- handshake-ignore dead-path -->\n<!-- handshake-ignore stale -->\nHERE',
    '<!-- Handshake-Disable-Next-Line dead-path -->\nHERE',
    '<!-- handshake-ignore dead-path -->\n```sh\nls\nHERE\n```',
    'HERE\n\n<!-- handshake-ignore-file dead-path -->',
    '---\na: 1\n# handshake-ignore dead-path\nb: HERE\n---',
    '---\nb: HERE # handshake-ignore\n---',
  ];
  for (const text of SILENCED) it(`silences ${JSON.stringify(text)}`, () => assert.ok(isSilenced(text)));

  const HEARD = [
    '- HERE <!-- handshake-ignore stale -->',
    '- HERE <!-- handshake-ignore dead-pth -->',
    '- one <!-- handshake-ignore dead-path -->\n- HERE',
    '<!-- handshake-ignore dead-path -->\n- one\n- HERE',
    '<!-- handshake-ignore dead-path -->\n```\nls\n```\nHERE',
    'HERE `<!-- handshake-ignore-file dead-path -->`',
    '```\n<!-- handshake-ignore-file dead-path -->\n```\nHERE',
    '# handshake-ignore dead-path\nHERE',
  ];
  for (const text of HEARD) it(`does not silence ${JSON.stringify(text)}`, () => assert.ok(!isSilenced(text)));

  it('silences a secret only by name', async () => {
    const withComment = (words) => ({ 'HANDSHAKE.md': crew(`- ${TOKEN} <!-- ${words} -->`) });
    assert.deepEqual(await codes(withComment('handshake-ignore')), ['error secret']);
    assert.deepEqual(await codes(withComment('handshake-ignore secret')), []);
  });

  it('silences one finding in `check`, and leaves the others', async () => {
    const body = '- See `src/cart.ts` <!-- handshake-ignore dead-path -->\n- Edit `src/cart.ts`';
    const project = afterRename({ 'HANDSHAKE.md': crew(body, { updated: daysAgo(3) }) });
    assert.deepEqual(await codes(project), ['warning stale', 'warning dead-path']);
  });

  const PLACES = [
    'HERE',
    '- a\r\n  - HERE  \r\n- b\r\n',
    '| a |\n|---|\n| HERE |\n',
    '> quoted HERE',
    '- a\n  ```sh\n  HERE\n  ```\n',
    'Text\n\n    HERE\n',
    '---\nparty:\n  role: HERE\n---',
  ];
  for (const text of PLACES) {
    it(`writes a comment that works for ${JSON.stringify(text)}`, () => {
      const start = text.indexOf('HERE');
      for (const code of ['dead-path', 'stale']) {
        const fix = silenceFix(parseDocument(text), finding(code, { start, end: start + 4 }, ''));
        const fixed = applyEdits(text, fix.edits());
        assert.ok(isSilenced(fixed, code), fixed);
        assert.ok(!isSilenced(fixed, 'wrong-fact'), fixed);
        assert.deepEqual(parseDocument(fixed).problems, []);
      }
    });
  }

  for (const [place, text] of Object.entries({
    'a code block': '```sh\ncat src/config.ts\ncat HERE\n```\n',
    'a line': '- src/config.ts and HERE\n',
  })) {
    it(`silences one finding in ${place}, and not its neighbour`, () => {
      const at = (within, word) => ({ start: within.lastIndexOf(word), end: within.lastIndexOf(word) + word.length });
      const first = finding('dead-path', at(text, 'src/config.ts'), '');
      const fixed = applyEdits(text, silenceFix(parseDocument(text), first).edits());
      assert.match(fixed, /<!-- handshake-ignore dead-path only "src\/config\.ts" -->/);
      const start = fixed.search(/(?<!")src\/config/);
      assert.ok(silencer(parseDocument(fixed))('dead-path', { start, end: start + 13 }));
      assert.ok(!silencer(parseDocument(fixed))('config', { start, end: start + 13 }));
      assert.ok(!silencer(parseDocument(fixed))('dead-path', at(fixed, 'HERE')));
    });
  }

  it('never lets a comment without the word "secret" hide one', () => {
    const parts = [
      '<!--',
      '-->',
      '#',
      ' ',
      '\n',
      '\r\n',
      'handshake-ignore',
      '-file',
      ' stale',
      '```',
      '---',
      'a: 1',
      '>',
    ];
    fc.assert(
      fc.property(
        fc.array(fc.constantFrom(...parts), { maxLength: 25 }),
        (before) => !isSilenced(`${before.join('')} HERE`, 'secret'),
      ),
      { seed: 3, numRuns: 1000 },
    );
  });
});
