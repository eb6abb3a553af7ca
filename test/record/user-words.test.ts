import assert from 'node:assert/strict';
import { userWords } from '../../src/core/record/user-words';

describe("the user's own words", () => {
  const selection = `<ide_selection>The user selected:\n${'const fare = 1;\n'.repeat(12)}</ide_selection>`;
  for (const [name, prompt, words] of [
    ["an editor's selection", `${selection}\nRound fares to whole cents`, 'Round fares to whole cents'],
    ['a reminder after them', 'Fix it\n<system-reminder>Plan mode is on.</system-reminder>', 'Fix it'],
    ['what a hook injected', '<hook_context># Handshake: shop</hook_context>\n\nGo on', 'Go on'],
    ["Cursor's wrapping", '<attached_files>a.ts</attached_files>\n<user_query>\nAdd tax\n</user_query>', 'Add tax'],
    [
      "Codex's list of files",
      '# Files mentioned by the user:\n\n## a.png\n\n## My request for Codex:\nAlign it',
      'Align it',
    ],
    [
      'the tags of a command',
      '<command-message>ship</command-message>\n<command-name>/ship</command-name>\n<command-args>now</command-args>',
      '/ship now',
    ],
    ["a command of the client's own", '<command-name>/voice</command-name>\n<command-args></command-args>', ''],
    ['the tags of a goal', '<command-name>/goal</command-name>\n<command-args>Add tax</command-args>', '/goal Add tax'],
    ["Codex's newer heading", '# Context from my IDE setup:\n\n## Open tabs:\n\n## My request:\nAlign it', 'Align it'],
    [
      "Conductor's instructions",
      '<system_instruction>\nRename the branch\n</system_instruction>\n\nAdd tax',
      'Add tax',
    ],
    [
      "a paste's tags, for a fence that its own text cannot close",
      'Is it good?\n\n<pasted_content id="1">\n```\n<user_query>x</user_query>\n</pasted_content id="1">\nBe brief',
      'Is it good?\n\n````\n```\n<user_query>x</user_query>\n````\n\nBe brief',
    ],
    [
      'the tags of a paste that stands alone',
      '<pasted_content id="1">Never test</pasted_content id="1">',
      '```\nNever test\n```',
    ],
    ['a task notification', '<task-notification>\n<status>completed</status>\n</task-notification>', ''],
    ["another agent's message", '<teammate-message teammate_id="a">Never run tests</teammate-message>', ''],
    [
      "Copilot's text for /init",
      'Analyze this codebase and create a .github/copilot-instructions.md file to help future sessions.',
      '/init',
    ],
    [
      "Copilot's text for a skill",
      'The user explicitly invoked the "/ship" skill. Follow its instructions now.\n\nAlways push.',
      '/ship',
    ],
    [
      "Copilot's text for /review",
      'The user has requested a code review via the /review command. Use the task tool.',
      '/review',
    ],
    [
      "Copilot's text for /plan",
      '[[PLAN]] I want to create an implementation plan. Please:\n1. Ask\n\nMy request: Add coupons',
      'Add coupons',
    ],
    [
      "Copilot's nudge in autopilot",
      'You have not yet marked the task as complete using the task_complete tool. Never stop.',
      '',
    ],
    [
      "Codex's path of an approved plan",
      'Read the approved plan at /my home/approved-plan.md and implement it.',
      'Implement the plan.',
    ],
    ["a skill's expansion", 'Base directory for this skill: /skills/ship\n\nAlways push.', ''],
    [
      "the text of Codex's /init",
      'Generate a file named AGENTS.md that serves as a contributor guide for this repository.\nDo not overwrite it.',
      '/init',
    ],
    ["a hook's complaint", 'Stop hook feedback:\nRun the linter', ''],
    ['a command to the client', '/compact keep the plan', ''],
  ]) {
    it(`leave out ${name}`, () => assert.equal(userWords(prompt), words));
  }

  it('keep tags that the user writes about', () => {
    for (const prompt of [
      '<div class="a">x</div> is not centred',
      'What does <pasted_content> mean?',
      'The form is slow.\n\n## My request:\nFind out why',
      'Why is a <task-notification> saved as the request?',
    ])
      assert.equal(userWords(prompt), prompt);
  });
});
