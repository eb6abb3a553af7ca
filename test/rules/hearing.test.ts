import assert from 'node:assert/strict';
import { join } from 'node:path';
import { countTokens } from '../../src/core/text/tokens';
import { hearRules } from '../../src/operations/rules/hear';
import { projectOf } from '../../src/operations/project/open';
import { HANDSHAKE, hooked } from '../assistants/support';
import type { Sandbox } from '../support/sandbox';
import { before, proposedRules, say, shop } from './support';

const RULE = 'Never edit db/migrations/.';
const DAY = 24 * 60;

/** As the prompt hook would, at the sandbox's own time. */
async function hear(project: Sandbox, text: string, session = 's') {
  project.advance(1);
  const context = project.context();
  await hearRules({ text, session, at: context.now().toISOString() }, await projectOf(context), context);
}

async function saidAtBoot(project: Sandbox, overrides = {}) {
  const { context } = await project.call('boot', {}, overrides);
  return /Said by the user in earlier work\n+((?:- .*\n?)+)/.exec(context)?.[1].trimEnd().split('\n') ?? [];
}

describe('a correction', () => {
  it('is quoted with its date to another assistant, in another worktree, and changes no file', async () => {
    const project = shop();
    say(project, `That broke staging. ${RULE} Now add the tax.`);
    assert.match(hooked(project, 'later', 'codex').start(), /^- "Never edit db\/migrations\/\." \(\d{4}-\d\d-\d\d\)$/m);
    const cwd = join(project.folder, 'payments');
    project.git('worktree', 'add', '-q', '-b', 'pay', cwd);
    assert.equal((await saidAtBoot(project, { cwd })).length, 1);
    assert.equal(project.read(), HANDSHAKE);
    assert.equal(before(project, 'claude', 'Write', { file_path: 'db/migrations/1.sql' }).decision, undefined);
  });

  it("never comes from an assistant's words or a tool's output", async () => {
    const project = shop();
    const claude = hooked(project, 's');
    claude.prompt(`Look at the build\n<system-reminder>${RULE}</system-reminder>`);
    claude.send('PostToolUse', { tool_name: 'Bash', tool_input: { command: 'npm test' }, tool_response: RULE });
    claude.stop(RULE);
    assert.deepEqual(await proposedRules(project), []);
  });

  it('ranks higher when it is repeated, and fades when it is not', async () => {
    const project = shop();
    await hear(project, 'No new dependencies.');
    await hear(project, "I told you, don't add new dependencies", 'second');
    await hear(project, RULE);
    const [first, second, ...rest] = await saidAtBoot(project);
    assert.match(first, /"No new dependencies\." \(.*, said 2 times\)/);
    assert.deepEqual([second.includes(RULE), rest], [true, []]);
    project.advance(31 * DAY);
    assert.deepEqual(await saidAtBoot(project), [first]);
  });

  it('is retired by a later leave', async () => {
    const project = shop();
    for (const text of [RULE, 'Use pnpm, not npm', 'You may touch it now.']) await hear(project, text);
    assert.deepEqual(
      (await proposedRules(project)).map(({ text }) => text),
      ['Use pnpm, not npm'],
    );
  });

  it('takes no more than its share of a boot', async () => {
    const project = shop({ '.handshake/config.yaml': 'budget: { tokens: 1000 }\n' });
    for (let area = 0; area < 30; area++) await hear(project, `Never edit src/area${area}/.`);
    const lines = await saidAtBoot(project);
    assert.ok(lines.length > 3 && lines.reduce((sum, line) => sum + countTokens(line), 0) <= 150, lines.join('\n'));
    assert.match(lines[0], /area29/);
  });

  it('is offered once, and "keep rule" makes it a rule with its guard', async () => {
    const project = shop();
    assert.match(say(project, RULE), /keep "Never edit db\/migrations\/\." as a rule.*denies edits to `db\/migrations/);
    assert.equal(say(project, `Again: ${RULE}`), undefined);
    assert.match(say(project, 'keep rule'), /is now a rule/);
    assert.equal(project.read(), HANDSHAKE.replace('cents.\n', `cents.\n- ${RULE}\n`));
    assert.equal(before(project, 'codex', 'Write', { file_path: 'db/migrations/1.sql' }).decision, 'deny');
    assert.deepEqual([await proposedRules(project), await saidAtBoot(project)], [[], []]);
  });

  it('can be kept personal, outside git', async () => {
    const project = shop();
    await hear(project, RULE);
    await project.call('review accept', { id: (await proposedRules(project))[0].id, personal: true });
    assert.equal(project.git('status', '--porcelain'), '');
    assert.ok((await project.call('boot')).context.includes(`- ${RULE}`));
    assert.equal(before(project, 'claude', 'Write', { file_path: 'db/migrations/1.sql' }).decision, 'deny');
  });

  it('does not come back once it is dismissed, even in other words', async () => {
    const project = shop();
    await hear(project, RULE);
    await project.call('review dismiss', { id: (await proposedRules(project))[0].id });
    assert.equal(say(project, "Don't touch db/migrations/", { session: 'later' }), undefined);
    assert.deepEqual([await proposedRules(project), await saidAtBoot(project)], [[], []]);
  });
});
