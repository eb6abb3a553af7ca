import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DOUBTS, HEDGES } from '../../src/core/rules/cues/doubts';
import { FIRM_CUES } from '../../src/core/rules/cues/firm';
import { LIKELY_CUES } from '../../src/core/rules/cues/likely';
import { instructionsIn } from '../../src/core/rules/instructions';
import { compare, liftedBy, liftsIn } from '../../src/core/rules/meaning';
import { mayHold, plainOf } from '../../src/core/rules/sentences';

const heard = (message) => instructionsIn(message).map(({ text }) => text);

describe('standing instructions', () => {
  for (const [name, { pattern, example, counter }] of Object.entries({ ...FIRM_CUES, ...LIKELY_CUES })) {
    it(`${name}: hears "${example}" and not "${counter}"`, () => {
      assert.match(plainOf(example), pattern);
      assert.deepEqual([heard(example), heard(counter)], [[example], []]);
    });
  }
  for (const [name, { pattern, example, counter }] of Object.entries({ ...DOUBTS, ...HEDGES })) {
    it(`${name}: passes over "${example}"`, () => {
      assert.match(plainOf(example), pattern);
      assert.deepEqual([heard(example), heard(counter)], [[], [counter]]);
    });
  }

  const labelled = readFileSync(join(__dirname, 'fixtures', 'messages.txt'), 'utf8').match(/^[+-] .*/gm) ?? [];
  it('tells everyday corrections from the talk around them', () => {
    assert.ok(labelled.length > 200);
    assert.deepEqual(
      labelled.filter((line) => heard(line.slice(2)).length > 0 !== line.startsWith('+')),
      [],
    );
  });

  it('skips no pattern that would have fitted', () => {
    const sentences = labelled.map((line) => plainOf(line.slice(2)));
    for (const { needs, pattern } of Object.values({ ...FIRM_CUES, ...LIKELY_CUES, ...DOUBTS, ...HEDGES }))
      assert.deepEqual(
        sentences.filter((plain) => pattern.test(plain) && !mayHold(plain, needs)),
        [],
      );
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
      const found = liftsIn(message).flatMap((lift) =>
        liftedBy(
          lift,
          said.map((text) => ({ text })),
        ),
      );
      assert.deepEqual(
        found.map(({ text }) => text),
        lifted,
      );
    });
  }
});
