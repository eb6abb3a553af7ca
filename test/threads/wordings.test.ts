import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CLAIM_PATTERNS, findCompletionClaims } from '../../src/core/threads/completion-claims';
import { fits, REMARK_CUES, REPLY_CUES, REQUEST_CUES } from '../../src/core/threads/cues';
import { mutantsOf } from '../support/alternatives';

/** The examples of a fixture, by the name in front of them. */
function examples(file: string): Record<string, string[]> {
  const lines = readFileSync(join(__dirname, 'fixtures', file), 'utf8').matchAll(/^([^#:\n]+): (.*)/gm);
  return Object.fromEntries([...lines].map(([, name, texts]) => [name, texts.split(' | ')]));
}

describe("the handover's cues", () => {
  const further = examples('wordings.txt');
  for (const [name, cue] of Object.entries({ ...REMARK_CUES, ...REPLY_CUES, ...REQUEST_CUES }))
    it(`${name} fits its examples only, and they need each of its alternatives`, () => {
      const all = [cue.example, ...(further[name] ?? [])];
      assert.deepEqual(
        [...all, cue.counter].filter((text) => fits(cue, text)),
        all,
      );
      const needless = mutantsOf(cue.pattern).filter(({ without }) => all.every((text) => without.test(text)));
      assert.deepEqual(
        needless.map(({ alternative }) => alternative),
        [],
      );
    });

  it('take no task in another script for punctuation', () => {
    const { assent, goOn, pointsBack, routine } = REQUEST_CUES;
    const leads = [
      [pointsBack, 'Rewrite it'],
      [pointsBack, 'why'],
      [assent, 'fix all'],
      [assent, '2'],
      [goOn, 'allow once'],
      [routine, 'merge'],
    ] as const;
    for (const [cue, lead] of leads) {
      const rests = ['!…', ' 👍', '。', ' 添加退款页面', ': добавь страницу', ' 환불 페이지'];
      assert.deepEqual(
        rests.map((rest) => fits(cue, lead + rest)),
        [true, true, true, false, false, false],
        lead,
      );
    }
  });
});

describe('the patterns for claims of completion', () => {
  const labelled = Object.entries(examples('claims.txt')).flatMap(([label, texts]) =>
    texts.map((text) => [label, text]),
  );
  const labelOf = (text) =>
    findCompletionClaims(text)
      .map(({ kind, about }) => [kind, ...about].join(' '))
      .join(', ') || 'none';
  const misread = () => labelled.filter(([label, text]) => labelOf(text) !== label).map(([, text]) => text);

  it('read each example as it is labelled', () => assert.deepEqual(misread(), []));

  it('have no alternative that no example needs', () => {
    const needless = Object.values(CLAIM_PATTERNS).flatMap((pattern) => {
      const whole = new RegExp(pattern);
      return mutantsOf(whole).flatMap(({ alternative, without }) => {
        pattern.compile(without);
        const isNeeded = misread().length > 0;
        pattern.compile(whole);
        return isNeeded ? [] : [alternative];
      });
    });
    assert.deepEqual(needless, []);
  });
});
