import fc from 'fast-check';
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PHRASE_NAMES } from '../../src/core/profile/dimensions';
import { listen } from '../../src/core/profile/listen';

const FIXTURES = join(__dirname, 'fixtures');

describe('the phrase detector', () => {
  for (const name of readdirSync(FIXTURES).filter((file) => file.startsWith('sentences'))) {
    it(`agrees with every label in ${name}, of which half are near misses`, () => {
      const rows = readFileSync(join(FIXTURES, name), 'utf8')
        .split(/\r?\n/)
        .filter((line) => /^[^#]/.test(line))
        .map((line) => line.replaceAll('\\n', '\n').split(/ \| ([^]*)/));
      assert.ok(rows.length >= 100 && Math.abs(rows.filter(([label]) => label === '-').length - rows.length / 2) <= 1);
      assert.deepEqual(
        rows.filter(([label, text]) => (listen(text).phrases.join(', ') || '-') !== label),
        [],
      );
    });
  }

  it('hears a phrase after a long paste, and none inside it', () => {
    const paste = `Here is the log:\n${'too slow\n'.repeat(50_000)}`;
    assert.deepEqual(listen(paste).phrases, []);
    assert.deepEqual(listen(`${paste}\nand that was too much text`).phrases, ['too much']);
  });

  it('takes "this" to mean the code that the message shows', () => {
    const code = '\n```js\nrows.map(load);\n```';
    for (const words of ['this is too slow:', 'this is too slow, fix it', "it's too much", 'Das ist zu langsam'])
      assert.deepEqual(listen(words + code).phrases, [], words);
    assert.deepEqual(listen('this is too slow: SELECT * FROM orders').phrases, []);
    for (const words of ['too much', "that's too much", 'this is too much, just the command'])
      assert.deepEqual(listen(words + code).phrases, ['too much'], words);
  });

  it('hears a phrase before a request, unless the request is its remedy', () => {
    const cases = {
      'Too much. Add a cache to getUser.': ['too much'],
      'too little, tell me more about the index': ['too little'],
      'zu viel, korrigiere einfach die Abfrage': ['too much'],
      'Too slow. Add a cache to getUser.': [],
      'too much, reduce the padding': [],
    };
    for (const [text, phrases] of Object.entries(cases)) assert.deepEqual(listen(text).phrases, phrases, text);
  });

  it("takes the user's own words, in any script, on the same terms", () => {
    const own = {
      'easy, tiger': 'too fast',
      'tl;dr': 'too much',
      速すぎ: 'too fast',
      'c++ (again)': 'too little',
    } as const;
    for (const [words, phrase] of Object.entries(own)) assert.deepEqual(listen(`ok, ${words}!`, own).phrases, [phrase]);
    for (const text of ['write a tl;dr for the README', 'he said "easy, tiger"', 'tiger'])
      assert.deepEqual(listen(text, own).phrases, [], text);
  });

  it('tells a bare cue from one inside a request', () => {
    const cases = {
      'Where are we?': 'status',
      'ok, wo stehen wir?': 'status',
      '¿Dónde estamos?': 'status',
      'where are we calling fetch?': undefined,
      'where are we? and fix the build': undefined,
      'Why are you explaining less?': 'why',
      'why are you using lodash?': undefined,
      'ok done, thanks': 'done',
      'done?': undefined,
      'not done': undefined,
      'done, but it printed a warning': undefined,
      'skip the tests': undefined,
      'which terminal?': 'which-terminal',
      'I already know this': 'already-known',
    };
    for (const [text, only] of Object.entries(cases)) assert.equal(listen(text).only, only, text);
  });

  it('tells abuse of the assistant from swearing at a bug', () => {
    const abuse = [
      'you are useless',
      "You're a fucking idiot",
      'fuck you',
      'shut up',
      'you stupid piece of shit',
      'are you stupid?',
      'stupid bot',
      'wrong again, moron',
      'du bist so dumm',
      'eres un inútil',
    ];
    const other = [
      'this fucking bug',
      'the stupid build is broken again',
      'fuck, I deleted it',
      "I'm an idiot",
      'you are not stupid',
      'how do I shut up the linter',
      'he wrote "you are useless"',
      'you are wrong',
      'can you garbage collect it',
      'you garbage collect too often',
      'if you are dumb about types it fails',
      'so ein Scheiß Fehler',
      'este bug de mierda',
      'this library is useless, you were right',
    ];
    assert.deepEqual(
      abuse.filter((text) => !listen(text).abusive),
      [],
    );
    assert.deepEqual(
      other.filter((text) => listen(text).abusive),
      [],
    );
  });

  it('never throws, and hears nothing in a fence', () => {
    const word = fc.oneof(
      fc.constantFrom(...PHRASE_NAMES, 'ok', 'you', ':', '\n', '"', ','),
      fc.string({ unit: 'binary' }),
    );
    const text = fc.array(word).map((words) => words.join(' '));
    fc.assert(
      fc.property(text, text, (message, own) => {
        listen(message, { [own]: 'too fast' });
        assert.deepEqual(listen(`\`\`\`\n${message.replaceAll('`', '')}\n\`\`\``).phrases, []);
      }),
      { seed: 1, numRuns: 300 },
    );
  });
});
