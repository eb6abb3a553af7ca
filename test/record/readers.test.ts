import assert from 'node:assert/strict';
import { readRows } from '../../src/core/record/readers';
import { joinCalls } from '../../src/core/record/tools';
import { after } from '../threads/support';
import { claudeRows, transcripts, TURN } from './transcripts';

const actsIn = (assistant, rows) => joinCalls(readRows(assistant, rows), new Map());

describe('the readers of transcripts', () => {
  for (const [assistant, rows] of Object.entries(transcripts('/shop'))) {
    it(`find the same turn in ${assistant}'s, among rows that they do not know`, () => {
      const { requests, plan, files, checks, report } = after([
        actsIn(assistant, [{ type: 'new', message: 7 }, ...rows]),
      ]);
      assert.deepEqual(
        requests.map(({ text }) => text),
        [TURN.request],
      );
      assert.deepEqual([plan.steps[0].text, report], ['Store cents', TURN.reply]);
      assert.match(files.join(), /^(?:\/shop\/)?fare\.go$/);
      assert.deepEqual(
        checks.flatMap(({ failing }) => failing),
        assistant === 'cursor' ? [] : ['TestRounds'],
      );
    });
  }

  it("take a queued message, a refusal and an answer for the user's words", () => {
    const refusal =
      "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\nleave the schema";
    const [question, result] = claudeRows.tool('2', 'AskUserQuestion', { questions: [{ question: 'Which way?' }] });
    const rows = [
      { type: 'queue-operation', operation: 'enqueue', content: 'and add a test' },
      { type: 'queue-operation', operation: 'enqueue', content: '{"task_id":"a","description":"b"}' },
      ...claudeRows.tool('1', 'Edit', { file_path: 'a.sql' }, refusal, { is_error: true }),
      question,
      { ...result, toolUseResult: { answers: { 'Which way?': 'Half up' } } },
    ];
    const words = actsIn('claude', rows).flatMap((act) => (act.kind === 'said' ? [[act.text, act.answers]] : []));
    assert.deepEqual(words, [
      ['and add a test', undefined],
      ['leave the schema', undefined],
      ['Half up', 'Which way?'],
    ]);
  });

  it('tell a rate limit and an interrupt from a reply', () => {
    const limit = {
      type: 'assistant',
      isApiErrorMessage: true,
      message: { model: '<synthetic>', content: 'Limit reached' },
    };
    const ending = (row) => {
      const handover = after([
        actsIn('claude', [claudeRows.user('Round fares'), row, { type: 'system', subtype: 'turn_duration' }]),
      ]);
      return [handover.ending, handover.report];
    };
    assert.deepEqual(ending(limit), ['error', undefined]);
    assert.deepEqual(ending(claudeRows.user('[Request interrupted by user]')), ['interrupted', undefined]);
  });
});
