import assert from 'node:assert/strict';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { keyOf } from '../../src/io/record/log';
import { hook } from '../assistants/support';
import { atWork, twoWorktrees } from './support';

describe("the crew, from the assistants' hooks", () => {
  it('lists the live sessions of all worktrees, in `crew` and at boot, until they end or fall idle', async () => {
    const { project, pay } = twoWorktrees();
    const [claude, codex] = [atWork(project, 'claude', 'a'), atWork(project, 'codex', 'b', pay)];
    codex.prompt('Take cards at the checkout, with password=hunter2x');
    codex.edit('src/cart.ts');
    codex.prompt('Yes, go ahead with that');
    assert.match(
      claude.prompt('Round the prices'),
      /^- codex is at work on `pay` in worktree `payments` \(last heard just now\)\. Its goal: "Take cards.*Files: `src\/cart.ts`/m,
    );
    const { lastActive, ...listed } = project.json('crew').sessions[1];
    assert.ok(Date.parse(lastActive) <= Date.now());
    assert.deepEqual(listed, {
      assistant: 'codex',
      session: 'b',
      branch: 'pay',
      worktree: pay,
      goal: 'Take cards at the checkout, with password=[redacted]',
      files: ['src/cart.ts'],
    });

    const live = async () => (await project.call('crew')).sessions.map(({ session }) => session);
    codex.send('SessionEnd');
    project.advance(28);
    assert.deepEqual(await live(), ['a']);
    project.advance(2);
    assert.deepEqual(await live(), []);
  });

  it('tells both sides of a collision once, and blocks nothing', async () => {
    const { project, pay } = twoWorktrees();
    const [claude, codex] = [atWork(project, 'claude', 'a'), atWork(project, 'codex', 'b', pay)];
    claude.prompt('Round the prices half up');
    codex.prompt('Take cards at the checkout');
    assert.equal(claude.edit('src/cart.ts'), '');
    assert.match(
      codex.edit('src/cart.ts'),
      /^Another session \(claude, on `main` in worktree `project`\) has changed `src\/cart.ts` too.*"Round the prices half up"[^\n]*$/,
    );
    assert.equal(codex.decisionOn('echo again >> src/cart.ts'), undefined);
    assert.match(await project.show('crew'), /more than one session\n- src\/cart.ts: codex@pay, claude@main/);
    codex.send('SessionEnd');
    assert.match(claude.run('ls'), /codex, on `pay`.*`src\/cart.ts`.*"Take cards at the checkout"/);
    assert.equal(claude.run('ls'), '');
  });

  it('keeps a warning for Gemini CLI until its tool has run', () => {
    const { project } = twoWorktrees();
    atWork(project, 'claude', 'a').edit('src/cart.ts');
    const call = { session_id: 'g', cwd: project.root, tool_name: 'replace', tool_input: { file_path: 'src/cart.ts' } };
    assert.equal(hook(project, 'gemini', { ...call, hook_event_name: 'BeforeTool' }), undefined);
    const { additionalContext } = hook(project, 'gemini', { ...call, hook_event_name: 'AfterTool' }).hookSpecificOutput;
    assert.match(additionalContext, /^Another session \(claude, on `main` in this folder\)[^\n]*$/);
  });

  it("asks Claude Code's user before a reset takes another session's work, and denies it to Codex", () => {
    const { project } = twoWorktrees();
    const [claude, codex] = [atWork(project, 'claude', 'a'), atWork(project, 'codex', 'b')];
    claude.edit('src/cart.ts');
    assert.deepEqual([claude.decisionOn('git stash'), codex.decisionOn('git stash')], [undefined, 'deny']);
    codex.run('echo 1 > src/tax.ts');
    project.write({ 'src/tax.ts': '1\n' });
    assert.equal(claude.decisionOn('git clean -fd'), 'ask');
  });

  it('announces a message between tool calls, once', async () => {
    const { project, pay } = twoWorktrees();
    const codex = atWork(project, 'codex', 'b', pay);
    codex.prompt('Take cards at the checkout');
    await project
      .call('modemx send', { to: 'codex', text: 'The cart is mine' })
      .finally(() => project.call('modemx stop'));
    assert.match(codex.run('ls'), /1 message for codex[^]*The cart is mine/);
    assert.deepEqual([codex.run('ls'), codex.prompt('Go on')], ['', '']);
  });

  it("keeps the thread that a prompt's hook chose, where another session's view chose one at the same moment", async () => {
    const { project, pay } = twoWorktrees();
    atWork(project, 'claude', 'a', pay).prompt('Build part number 1');
    atWork(project, 'claude', 'b', pay).prompt('Build part number 2');
    const log = project.path(`.git/handshake/record/root/${keyOf('b')}.jsonl`);
    const rewrite = (text) => {
      fs.writeFileSync(`${log}.new`, text);
      fs.renameSync(`${log}.new`, log);
      fs.rmSync(project.path('.git/handshake/index'), { recursive: true });
    };
    // The view reads the log before the hook's choice is in it, and writes after it.
    const whole = fs.readFileSync(log, 'utf8');
    rewrite(whole.replace(/^.*"type":"took"[^]*/m, ''));
    const goals = async () => (await project.call('threads')).threads.map(({ goal }) => goal).sort();
    assert.deepEqual(await goals(), ['Build part number 1', 'Build part number 2']);
    const [choice] = fs.readFileSync(log, 'utf8').match(/^.*"type":"took".*\n/m);
    rewrite(whole + choice);
    assert.deepEqual(await goals(), ['Build part number 1', 'Build part number 2']);
  });

  it('loses no event of eight sessions at once, each with two tools side by side', async function () {
    this.timeout(120_000);
    const { project, pay } = twoWorktrees();
    const send = async (index, event, fields) => {
      const child = project.start(['hook', 'claude']);
      const cwd = index % 2 ? pay : project.root;
      child.stdin.end(JSON.stringify({ session_id: `s${index}`, cwd, hook_event_name: event, ...fields }));
      const [output] = await Promise.all([child.stdout.toArray(), once(child, 'close')]);
      return output.join('');
    };
    const write = (index, file_path, event = 'PostToolUse') =>
      send(index, event, { tool_name: 'Write', tool_input: { file_path } });
    const eight = [0, 1, 2, 3, 4, 5, 6, 7];
    const heard = await Promise.all(
      eight.map(async (index) => {
        await send(index, 'UserPromptSubmit', { prompt: `Build part number ${index}` });
        return (await Promise.all([write(index, `own${index}.ts`), write(index, 'shared.ts')])).join('');
      }),
    );
    const later = await Promise.all(eight.map((index) => write(index, `last${index}.ts`, 'PreToolUse')));

    const { sessions, collisions } = await project.call('crew');
    assert.deepEqual(
      sessions.map(({ session, goal, files }) => [session, goal, ...files.sort()]).sort(),
      eight.map((index) => [
        `s${index}`,
        `Build part number ${index}`,
        `last${index}.ts`,
        `own${index}.ts`,
        'shared.ts',
      ]),
    );
    assert.deepEqual([collisions.length, collisions[0].sessions.length], [1, 8]);
    for (const index of eight) {
      const told = [...(heard[index] + later[index]).matchAll(/part number (\d)/g)].map(([, other]) => Number(other));
      assert.deepEqual(told.sort(), eight.toSpliced(index, 1));
    }
    assert.deepEqual((await project.call('doctor')).errors, []);
  });
});
