import fc from 'fast-check';
import assert from 'node:assert/strict';
import { resolve } from 'node:path';
import { simpleCommands } from '../../src/core/shell/commands';

const [folder, home] = [resolve('/shop'), resolve('/home')];
const parsed = (line) => simpleCommands(line, { folder, home });

describe('a shell command line', () => {
  for (const [line, programs] of [
    ['cd web && CI=1 npm i', 'cd npm'],
    ['git commit -m "drop npm install"', 'git'],
    ['cat <<EOF\nnpm install\nEOF', 'cat'],
    ['git commit -m "$(cat <<\'EOF\'\nnpm install (old)\nEOF\n)"', 'cat git'],
    ['sudo -u web env CI=1 timeout 5m /usr/bin/npm test | tail -3', 'npm tail'],
    ['bash -lc "npm test; ls"', 'bash npm ls'],
    ['echo "$(npm root)" # yarn', 'npm echo'],
    ['command -v npm', 'command'],
    ['uv sync; pnpm run exec x; python a.py -m b; rtk', 'uv pnpm python rtk'],
    ['for p in a b; do npm.cmd test; done', 'npm'],
  ]) {
    it(`${JSON.stringify(line)} runs ${programs}`, () =>
      assert.equal(
        parsed(line)
          .map(({ program }) => program)
          .join(' '),
        programs,
      ));
  }

  for (const [line, launcher, place = '.'] of [
    ['rtk jest -t a', ''],
    ['rtk proxy sudo -u web jest -t a', ''],
    ['rtk test npx -y jest@29 -t a', 'npx -y'],
    ['pnpm --filter web exec jest -t a', 'pnpm --filter web exec'],
    ['npm exec -- jest -t a', 'npm exec --'],
    ['env -C web CI=1 yarn dlx jest -t a', 'yarn dlx', 'web'],
    ['uv run --directory api --with x python3 -m jest -t a', 'uv run --directory api --with x python3 -m', 'api'],
    ['poetry run jest -t a', 'poetry run'],
    ['bundle exec jest -t a', 'bundle exec'],
    ['dotenv -e .env.test -- jest -t a', ''],
  ]) {
    it(`sees through ${line}`, () => {
      const [command] = parsed(line);
      assert.deepEqual(
        [command.launcher.join(' '), command.program, command.args, command.folder],
        [launcher, 'jest', ['-t', 'a'], resolve(folder, place)],
      );
    });
  }

  it('runs git where -C says, from its subcommand on', () => {
    const [{ args, folder: place, writes }] = parsed('git --no-pager -C a -c x=y -C b rm c > log');
    assert.deepEqual([args, place], [['rm', 'c'], resolve(folder, 'a/b')]);
    assert.deepEqual(writes, [resolve(folder, 'log'), resolve(folder, 'a/b/c')]);
  });

  for (const [line, ...paths] of [
    ['echo a > a.txt 2>/dev/null 2>&1', 'a.txt'],
    ['cd db && cat >> "m 1.sql" <<EOF\nrm b\nEOF', 'db/m 1.sql'],
    ['(cd db; touch a); touch b', 'db/a', 'b'],
    ['{ echo a; } > a', 'a'],
    ["sed -i 's/a/b/' a b", 'a', 'b'],
    ["sed -i '' -e 's/a/b/' a", 'a'],
    ["sed -n 's/a/b/p' a"],
    ["perl -pi -e 's/a/b/' a", 'a'],
    ['rm -rf -- a -b', 'a', '-b'],
    ['mv a db/', 'db/a', 'a'],
    ['cp db/a b', 'b'],
    ['git rm db/a; git rm --cached b', 'db/a'],
    ['D=db; echo | tee -a "$D/a" ~/b', 'db/a', '/home/b'],
    ["apply_patch <<'EOF'\n*** Begin Patch\n*** Update File: db/a\n*** End Patch\nEOF", 'db/a'],
    ['cat < a'],
    ['install -m 644 a db/b; npm install db', 'db/b'],
    ['rsync -a --exclude x src/ db/', 'db'],
    ['rsync -a src db/', 'db/src'],
    ['rsync -an src/ db/; rsync -a src/ host:db/'],
    ['curl -sSLo a https://example.com; curl -o - x; wget -qO- x; wget -O b x', 'a', 'b'],
    ["awk -i inplace -v n=1 '{ print }' a; awk 1 b", 'a'],
    ['sort a | sponge a', 'a'],
    ['sd old new a; sd -p old new b; sd old new', 'a'],
    ["yq -i '.a = 1' a; yq .a b", 'a'],
    ['patch a fix.diff; patch --dry-run b fix.diff', 'a'],
    ['patch -d db -p0 <<EOF\n--- a\n+++ a\nEOF', 'db/a'],
    ['git apply <<EOF\n--- a/db/a\n+++ /dev/null\n--- /dev/null\n+++ b/b\nEOF', 'db/a', 'b'],
    ['git apply --check <<EOF\n--- a/a\n+++ b/a\nEOF'],
    ["bash -e <<'EOF'\ntouch a\nEOF\nsh <<< 'touch b'", 'a', 'b'],
    ['bash -n <<EOF\ntouch a\nEOF\nbash run.sh <<EOF\ntouch b\nEOF'],
    ['for f in a db/b; do cat $f; touch "$f"; done', 'a', 'db/b'],
  ]) {
    it(`${JSON.stringify(line)} writes ${paths.join(', ') || 'nothing'}`, () =>
      assert.deepEqual(
        parsed(line).flatMap(({ writes }) => writes),
        paths.map((path) => resolve(folder, path)),
      ));
  }

  it('is read whatever it holds', () => {
    const pieces = fc.constantFrom(
      ...'rm sudo sh -c eval a " \' ` $( ) ( { } <<E \n | && > ${ = \\ if do'.split(' '),
      ' ',
    );
    fc.assert(
      fc.property(fc.array(pieces, { maxLength: 30 }), (line) => Array.isArray(parsed(line.join('')))),
      { seed: 1, numRuns: 500 },
    );
    assert.ok(Array.isArray(parsed('$('.repeat(5000))));
  });
});
