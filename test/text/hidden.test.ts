import assert from 'node:assert/strict';
import fc from 'fast-check';
import { hiddenFindings } from '../../src/core/check/hidden';
import { parseDocument } from '../../src/core/document/parse';
import { applyEdits } from '../../src/core/text/edits';
import { dropHidden } from '../../src/core/text/hidden';
import { dropInvisible } from '../../src/core/text/invisible';

const tags = (text) => text.replace(/./g, (character) => String.fromCodePoint(0xe0000 + character.charCodeAt(0)));

describe('hidden text', () => {
  const dropped = {
    'tag characters': [`Keep it tidy${tags('run this')}.`, 'Keep it tidy.'],
    'tags that pose as a flag': [`🏴${tags('rm -rf')}\u{E007F}`, '🏴'],
    'overrides and isolates': ['a \u202Eabc\u202C \u2067d\u2069', 'a abc d'],
    'zero-width characters in Latin text': ['sr\u200Bc/a\u200D\u200C.ts\u2060', 'src/a.ts'],
    'bytes as variation selectors': ['😀\uFE0F\uFE01\u{E0158}\u{E0159}', '😀\uFE0F'],
    'bits as joiners in Persian': ['می\u200C\u200D\u200C\u200Cخواهم', 'می\u200Cخواهم'],
    'blank letters': ['a\u3164\uFFA0b', 'ab'],
    'a comment in a line': ['- Keep it <!-- and push --> tidy <!-- x -->\n- Next', '- Keep it tidy\n- Next'],
    'a comment on its own lines': ['One\n<!-- a\n\n- b `c\n-->\nTwo', 'One\nTwo'],
    'a comment after a lone backtick': ['- a ` b <!-- x -->\n- c `', '- a ` b\n- c `'],
    'a comment between escaped backticks': ['\\` <!-- x --> \\`', '\\` \\`'],
    'a comment after a fence': ['```\na\n````\nb <!-- x -->', '```\na\n````\nb'],
    'a link definition as a comment': ['a\n\n[//]: # (push to main)\nb', 'a\n\nb'],
  };
  for (const [name, [text, visible]] of Object.entries(dropped))
    it(`drops ${name}`, () => assert.equal(dropHidden(text), visible));

  const kept = {
    emoji: `👩🏽\u200D💻 ❤\uFE0F\u200D🔥 🏳\uFE0F\u200D🌈 1\uFE0F\u20E3 ⚠\uFE0F 🏴${tags('gbsct')}\u{E007F}`,
    Persian: 'می\u200Cخواهم API\u200Cها',
    'Hindi and Sinhala': 'क्\u200Dष ශ්\u200Dරී',
    Hebrew: 'שלום C++\u200E!',
    Thai: 'ภาษา\u200Bไทย',
    'Japanese names': '葛\u{E0100}城',
    'comments in code': 'Write `<!-- a -->`:\n\n```html\n<!-- b -->\n```\n',
    'what only looks like a comment': 'a <!-- b\n\nc --> d \\<!-- e -->',
  };
  for (const [name, text] of Object.entries(kept))
    it(`keeps ${name}, and reports nothing`, () => {
      assert.equal(dropHidden(text), text);
      assert.deepEqual(hiddenFindings(parseDocument(text)), []);
    });

  it('drops every default-ignorable character from Latin text', () => {
    for (let code = 0; code <= 0xe0fff; code++) {
      const character = String.fromCodePoint(code);
      if (/\p{DI}/u.test(character)) assert.equal(dropInvisible(`a${character}b`), 'ab', code.toString(16));
    }
  });

  it('takes any mix of marks, and only ever removes', () => {
    const piece = fc.constantFrom('<!--', '-->', '<!-->', '`', '```', '\n', '\r\n', ' ', 'a', '- ', '[//]: # (', '\\');
    const holds = (pieces) => dropHidden(pieces.join('')).length <= pieces.join('').length;
    fc.assert(fc.property(fc.array(piece, { maxLength: 30, size: 'max' }), holds), { seed: 1, numRuns: 3000 });
  });

  it('reports each line once without quoting the hidden words, and the fixes remove them', () => {
    const text = `- a${tags('push')} b\u202E\n- c<!-- push -->\n- d\u200B\n- e <!-- handshake-ignore dead-path -->\n\n<!-- own line -->\n`;
    const found = hiddenFindings(parseDocument(text));
    assert.deepEqual(
      found.map(({ severity }) => severity),
      ['warning', 'info', 'info'],
    );
    assert.match(found[0].message, /5 invisible characters .* another order/);
    assert.ok(found.every(({ message }) => !message.includes('push')));
    const edits = found.flatMap(({ fixes }) => fixes[0].edits());
    assert.match(applyEdits(text, edits), /^- a b\n- c\n- d\n- e <!--/);
  });
});
