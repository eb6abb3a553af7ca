import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { Sandbox } from '../support/sandbox';
import { driven } from '../threads/support';

const THEIRS = { 'src/cart.ts': 'theirs\n', 'src/new.ts': 'theirs\n' };

/** One folder, in which Codex has changed a tracked file and added one, and Claude Code has changed a third. */
async function sharedFolder(files = {}) {
  const project = new Sandbox({ 'src/cart.ts': '1\n', 'lib/tax.ts': '1\n', ...files });
  project.git('branch', 'src');
  const change = (by, changes) => {
    project.write(changes);
    return driven(project, by, { by }).send({
      kind: 'tool',
      files: Object.keys(changes).map((name) => project.path(name)),
    });
  };
  await change('codex', THEIRS);
  await change('claude', { 'lib/tax.ts': 'mine\n' });
  const stop = async (command, by = 'claude') =>
    (await driven(project, by, { by }).answer({ kind: 'before-tool', call: { files: [], command } })).stop;
  return { project, stop };
}

describe("a git command, in a folder with another session's uncommitted work", () => {
  it('is stopped exactly when real git would take that work', async () => {
    const commands = `git reset --hard | git reset --hard HEAD~0 | git reset | git reset --soft HEAD | git checkout .
      git checkout -- src | git checkout -- lib/tax.ts | git checkout HEAD src/cart.ts | git checkout src | git checkout -f src
      git checkout -b other | git checkout -- '*.ts' | git switch src | git switch --discard-changes src | git restore .
      git restore lib | git restore --staged . | git restore -s HEAD src/cart.ts | cd lib && git restore . | git -C src restore .
      git stash | git stash list | git stash push -m 'src/cart.ts' lib/tax.ts | git stash -u -- src/new.ts | git stash push src/new.ts
      git stash -um wip | git stash --staged | git clean -fd | git clean -nd | git clean -fdX | git clean -f lib | git rm -f src/cart.ts
      git rm --cached src/cart.ts | git checkout $(git diff --name-only) | echo "git reset --hard" | git commit -m "git stash"
      git status && sh -c 'git stash'`.split(/ \| |\n +/);
    const { project, stop } = await sharedFolder();
    const wrong: string[] = [];
    for (const [index, command] of commands.entries()) {
      const copy = join(project.folder, `copy${index}`);
      fs.cpSync(project.root, copy, { recursive: true });
      execFileSync('sh', ['-c', `${command} || true`], { cwd: copy, env: project.env, stdio: 'ignore' });
      const isKept = (name) =>
        fs.existsSync(join(copy, name)) && fs.readFileSync(join(copy, name), 'utf8') === THEIRS[name];
      if (Object.keys(THEIRS).every(isKept) === Boolean(await stop(command))) wrong.push(command);
    }
    assert.deepEqual(wrong, []);
  });

  it('names the session and its files, and passes once they are committed or the session has left', async () => {
    const { project, stop } = await sharedFolder();
    assert.match(
      (await stop('git stash -u')).reason,
      /`git stash -u` would discard.*codex has changed `src\/new.ts`, `src\/cart.ts`/,
    );
    project.advance(31);
    assert.equal(await stop('git reset --hard'), undefined);
    project.clock = undefined;
    project.git('commit', '-qm', 'Price the cart', 'src/cart.ts');
    assert.equal(await stop('git reset --hard'), undefined);
    assert.match((await stop('git reset --hard', 'codex')).reason, /claude has changed `lib\/tax.ts`/);
  });

  it('passes in another worktree, unless it removes this one', async () => {
    const { project, stop } = await sharedFolder();
    const pay = join(project.folder, 'pay');
    project.git('worktree', 'add', '-q', pay);
    fs.writeFileSync(join(pay, 'src/cart.ts'), 'another copy\n');
    assert.equal(await stop('git -C ../pay reset --hard'), undefined);
    await driven(project, 'g', { by: 'gemini' }).send({ kind: 'tool', files: [join(pay, 'src/cart.ts')] });
    assert.match((await stop('git worktree remove --force ../pay')).reason, /gemini has changed `src\/cart.ts`/);
  });

  it('passes when the config turns that off', async () => {
    const { stop } = await sharedFolder({ '.handshake/config.yaml': 'crew: { protect: false }\n' });
    assert.equal(await stop('git reset --hard'), undefined);
  });
});
