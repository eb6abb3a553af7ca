import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PHRASE_NAMES } from '../../src/core/profile/dimensions';
import { listen } from '../../src/core/profile/listen';
import { ROOT } from '../support/sandbox';
import { User } from './support';

describe('translations', () => {
  const used = readdirSync(join(ROOT, 'src'), { recursive: true, encoding: 'utf8' })
    .filter((path) => path.endsWith('.ts'))
    .flatMap((path) => [...readFileSync(join(ROOT, 'src', path), 'utf8').matchAll(/\bt\(\s*'([^']*)'/g)])
    .map(([, message]) => message);

  for (const language of ['de', 'es']) {
    const bundle = JSON.parse(readFileSync(join(ROOT, 'l10n', `bundle.l10n.${language}.json`), 'utf8'));

    it(`${language} has exactly the messages in use, with their placeholders`, () => {
      assert.deepEqual(Object.keys(bundle).sort(), [...new Set([...used, ...PHRASE_NAMES])].sort());
      const holes = (text) => text.match(/\{\d\}/g)?.sort();
      for (const [message, translated] of Object.entries(bundle)) assert.deepEqual(holes(translated), holes(message));
    });

    it(`${language} shows only phrases and buttons that are understood when sent`, () => {
      for (const phrase of PHRASE_NAMES) assert.deepEqual(listen(bundle[phrase]).phrases, [phrase]);
      for (const title of ['Done', 'Skip', 'Park', 'Show all', 'Resume'])
        for (const words of [title, bundle[title]])
          assert.equal(listen(words).only, title.toLowerCase().replace(' ', '-'), words);
    });
  }

  it("follows the terminal's locale, and the editor's language before it", async () => {
    const user = new User();
    const hear = (variables) => user.show('profile hear', { text: 'hello' }, { variables });
    assert.equal(await hear({ LANG: 'de_DE.UTF-8' }), 'Nichts wurde angepasst.');
    assert.equal(
      await hear({ LANG: 'de_DE', VSCODE_NLS_CONFIG: '{"resolvedLanguage":"es"}' }),
      'No se ha ajustado nada.',
    );
    assert.equal(await hear({ LANG: 'fr_FR' }), 'Nothing was adjusted.');
  });
});
