import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { alternativesOf } from '../../scripts/hints';
import { LANGUAGES } from '../../src/core/profile/languages';
import { listen } from '../../src/core/profile/listen';
import { clausesOf } from '../../src/core/profile/speech';

const FIXTURES = join(__dirname, 'fixtures');

/** The messages of the fixtures, each with its label and its clauses. */
function examples() {
  return readdirSync(FIXTURES)
    .filter((file) => /^(?:sentences|wordings)/.test(file))
    .flatMap((file) => readFileSync(join(FIXTURES, file), 'utf8').match(/^[^#\n-].*/gm) ?? [])
    .map((line) => line.replaceAll('\\n', '\n').split(/ \| ([^]*)/))
    .map(([label, text]) => ({ label, text, clauses: clausesOf(text).map((clause) => clause.text) }));
}

function labelOf(text: string) {
  const { phrases, cues, abusive } = listen(text);
  return abusive ? 'abuse' : (phrases.length > 0 ? phrases : cues).join(', ');
}

describe("the profile's patterns", () => {
  it('hear each example as it is labelled', () =>
    assert.deepEqual(
      examples()
        .filter(({ label, text }) => labelOf(text) !== label)
        .map(({ text }) => text),
      [],
    ));

  it('have no alternative that no example needs', () => {
    const all = examples();
    const places = LANGUAGES.flatMap((language) => [
      ...language.forms.map((form) => [form, 'core']),
      ...Object.keys(language.cues).map((cue) => [language.cues, cue]),
      [language, 'abuse'],
    ]);
    const needless = places.flatMap(([holder, key]) => {
      const whole = holder[key];
      return alternativesOf(whole).filter((alternative, _, alternatives) => {
        const own = all.filter(({ clauses }) => clauses.some((clause) => new RegExp(alternative).test(clause)));
        holder[key] = alternatives.filter((other) => other !== alternative).join('|') || '(?!)';
        const isNeeded = own.some(({ label, text }) => labelOf(text) !== label);
        holder[key] = whole;
        return !isNeeded;
      });
    });
    assert.deepEqual(needless, []);
  });
});
