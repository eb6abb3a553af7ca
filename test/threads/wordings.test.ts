import assert from 'node:assert/strict';
import { fits, REMARK_CUES, REPLY_CUES, REQUEST_CUES } from '../../src/core/threads/cues';
import { passagesOf } from '../../src/core/threads/passages';

describe("the handover's cues", () => {
  for (const [name, cue] of Object.entries({ ...REMARK_CUES, ...REPLY_CUES, ...REQUEST_CUES }))
    it(`${name} fits its example, and not its counter-example`, () =>
      assert.deepEqual([fits(cue, cue.example), fits(cue, cue.counter)], [true, false]));

  it('take no task in another script for punctuation', () => {
    const { assent, pointsBack, routine } = REQUEST_CUES;
    const leads = [
      [pointsBack, 'Rewrite it'],
      [pointsBack, 'why'],
      [assent, 'fix all'],
      [assent, '2'],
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

describe("a reply's passages", () => {
  it('have none of the rules that an output style draws around a remark', () => {
    const rule = '─'.repeat(30);
    const reply = `\`★ Insight ${rule}\`\nThe cache holds whole cents.\n\`${rule}\``;
    assert.deepEqual(
      passagesOf(reply).map(({ text }) => text),
      ['The cache holds whole cents.'],
    );
  });
});
