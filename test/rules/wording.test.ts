import { RegExpParser } from '@eslint-community/regexpp';
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fits, plainOf } from '../../src/core/language/wordings';
import { DOUBTS, FIRM, HEDGES, LIKELY, REPORTS, RULING_OUT } from '../../src/core/rules/cues';
import { holdsInstruction, isInstruction, sentencesIn, withoutLeadIn } from '../../src/core/rules/instructions';
import { compare, liftedBy, liftOf, meaningOf } from '../../src/core/rules/meaning';

const heard = (message) =>
  sentencesIn(message)
    .filter(isInstruction)
    .map(({ text }) => text);

describe('standing instructions', () => {
  for (const [form, wordings] of [
    ['firm', FIRM],
    ['likely', RULING_OUT],
    ['likely', LIKELY],
    ['passing', DOUBTS],
    ['passing', HEDGES],
    ['report', REPORTS],
  ]) {
    for (const [example, source] of Object.entries(wordings)) {
      it(`reads "${example}" as ${form}, by a row that no text can fit without its key`, () => {
        assert.equal(sentencesIn(example)[0].form, form);
        assert.ok(fits({ source }, plainOf(example)));
        const [only, ...others] = new RegExpParser().parsePattern(source).alternatives;
        assert.deepEqual(others, []);
        assert.match(only.elements.find(({ name }) => name === 'key').raw, /^\(\?<key>[^()\\[.?*+]+\)$/);
      });
    }
  }

  const labelled = readFileSync(join(__dirname, 'fixtures', 'messages.txt'), 'utf8').match(/^[+-] .*/gm) ?? [];
  it('tells everyday corrections from the talk around them', () => {
    assert.ok(labelled.length > 200);
    assert.deepEqual(
      labelled.filter((line) => heard(line.slice(2)).length > 0 !== line.startsWith('+')),
      [],
    );
  });

  it('knows at the prompt what is worth an offer', () => {
    const offered = [...Object.keys({ ...FIRM, ...RULING_OUT }), 'It broke. Never push to main. Now fix it.'];
    const others = labelled.filter((line) => line.startsWith('-')).map((line) => line.slice(2));
    assert.deepEqual([...offered, ...others].filter(holdsInstruction), offered);
  });

  it('drops a lead-in, and nothing else', () => {
    for (const [typed, kept = typed] of [
      ['No, never edit gen/.', 'Never edit gen/.'],
      ["ok but I told you, don't push", "Don't push"],
      ['No, pnpm only', 'pnpm only'],
      ['No new dependencies.'],
      ['In web/, never use npm.'],
    ])
      assert.equal(withoutLeadIn(typed), kept);
  });

  it('keeps the one sentence, as it was typed', () => {
    assert.deepEqual(heard('That broke v1.2 again!\r\nDon’t edit `a. B.ts`, e.g. by hand. Now fix it.'), [
      'Don’t edit `a. B.ts`, e.g. by hand.',
    ]);
    assert.deepEqual(heard('House rules:\n- never push to main\n- no new dependencies'), [
      'never push to main',
      'no new dependencies',
    ]);
  });

  it('hears a polite request, and keeps what "that" points to', () => {
    for (const message of [
      'Could you stop adding comments everywhere?',
      'You rewrote the history. Never do that again.',
      "You edited gen/api.ts. That file is generated. Don't edit it.",
      'You keep adding comments. Stop it.',
    ])
      assert.deepEqual(heard(message), [message]);
  });

  for (const pasted of [
    'Look:\n```\nNever edit this file.\n```',
    '> Never edit this file.\nIs that so',
    'I get this error:\n\nNever call flush twice.',
    'The header reads "Generated. Never edit this file."',
    'From the wiki "Setup.\nNever run as root.\nDone"',
    'Implement the following plan:\n\n# Plan\n\nAlways generate a fresh id.',
    'fix this\n\n## Conventions\n\n- Never use floats.',
    'warning: never use eval',
    '// Never call this directly.',
    `Summarise\n\n${'Some text. '.repeat(200)}\n\nAlways wear a helmet.`,
  ]) {
    it(`takes none from pasted text: ${JSON.stringify(pasted.slice(0, 40))}`, () =>
      assert.deepEqual(heard(pasted), []));
  }
});

describe('two things that were said', () => {
  for (const [a, b, expected] of [
    ['Never touch src/records/.', "I told you, don't edit src/records", 'same'],
    ['No new dependencies.', "Don't add new dependencies, please", 'same'],
    ['Never touch src/records/.', 'Never touch src/reports/.'],
    ['Use pnpm, not npm', 'Use npm, not pnpm', 'opposite'],
    ['Use pnpm, not npm', 'We moved, so use npm from now on.', 'opposite'],
    ["Don't use npm in web/app", 'Always use npm in api/v1'],
    ['No new dependencies.', 'I said no more deps!', 'same'],
    ['Always write comments', 'Never write comments', 'opposite'],
    ['Always write tests', 'Always write docs'],
  ]) {
    it(`"${a}" and "${b}" are ${expected ?? 'apart'}`, () => assert.equal(compare(a, b), expected));
  }

  const said = [
    "Don't commit without asking.",
    'No new dependencies.',
    'Never touch src/records/.',
    'Use pnpm, not npm',
    'No emojis in commit messages.',
  ];
  for (const [message, ...lifted] of [
    ['You may touch it now.', said[2]],
    ['OK, you can edit src/records/ again', said[2]],
    ["It's fine to add new dependencies now", said[1]],
    ['Forget what I said about npm.', said[3]],
    ['From now on you can commit without asking', said[0]],
    ['src/records/ is no longer off limits', said[2]],
    ['The freeze on src/records is lifted.', said[2]],
    ['Scratch that rule about emojis.', said[4]],
    ['You can look at src/records/ to see the format.'],
    ['You can read src/records/ but not edit it'],
    ['Feel free to commit.'],
    ['You can commit now.'],
    ['You can touch src/records/ this once.'],
    ['You can edit src/cart.ts now'],
    ['You can use pnpm'],
    ['Can you touch it now?'],
  ]) {
    it(`"${message}" takes back ${lifted[0] ?? 'nothing'}`, () => {
      const found = sentencesIn(message)
        .flatMap((sentence) => liftOf(sentence) ?? [])
        .flatMap((lift) =>
          liftedBy(
            lift,
            said.map((text) => ({ text, firm: true, ...meaningOf(text) })),
          ),
        );
      assert.deepEqual(
        found.map(({ text }) => text),
        lifted,
      );
    });
  }
});
