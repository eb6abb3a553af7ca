import assert from 'node:assert/strict';
import { deriveGuard, stoppedAgainstRule } from '../../src/core/rules/derive';
import { explainGuard } from '../../src/core/rules/examples';
import { describeGuard } from '../../src/core/rules/guard';

function described(rule, describe = describeGuard) {
  const guard = deriveGuard(rule, (path) => path === 'vendor');
  if (guard) assert.equal(stoppedAgainstRule(rule, guard), undefined, rule);
  return guard && describe(guard, (text) => text);
}

describe('the guard in a rule', () => {
  for (const [rule, expected] of [
    ['Never edit db/migrations/', 'denies edits to db/migrations/**'],
    ['That broke it, never touch anything under `src/records/` again!', 'denies edits to src/records/**'],
    ["Don't modify package-lock.json or .env by hand.", 'denies edits to package-lock.json, .env'],
    ['Do not edit or delete the vendor folder', 'denies edits to vendor/**'],
    ['Stop changing *.snap files', 'denies edits to *.snap'],
    ['Stay out of legacy/.', 'denies edits to **/legacy/**'],
    ['dist/api/ is generated, never edit it', 'denies edits to dist/api/**'],
    ['Never change applied migrations in db/migrations/', 'asks before edits to existing files of db/migrations/**'],
    ['Ask me before editing infra/main.tf', 'asks before edits to infra/main.tf'],
    ['Never edit src/gen/, change src/schema.ts instead', 'denies edits to src/gen/**'],
    ['Use pnpm, not npm', 'denies npm'],
    ['We use uv instead of pip or poetry here.', 'denies pip, poetry'],
    ["Don't use npm, use pnpm", 'denies npm'],
    ['Never run `terraform apply`.', 'denies terraform apply'],
    ['never run git reset --hard', 'denies git reset --hard'],
    ['Never use --no-verify', 'denies git --no-verify'],
    ["Don't use npm in web/", 'asks before npm'],
    ['Use yarn in the mobile app, not npm', 'asks before npm'],
    ['Use `make e2e` for the browser tests, never `npm test`', 'asks before npm test'],
    ['Run evals with `pnpm evals`, not `pnpm test`', 'asks before pnpm test'],
    ['Evals must be run with `pnpm evals` (not `pnpm test`)', 'asks before pnpm test'],
    ['The frontend uses Bun, not npm', 'asks before npm'],
    ['This project uses Bun, not npm', 'denies npm'],
    ['Use pnpm for everything, not npm', 'denies npm'],
    ['Use pnpm in this repo, not npm', 'denies npm'],
    ['Make sure you run `pnpm test`, not `npm test`', 'denies npm test'],
    ['Run tests with `bun run test`, not `bun test`', 'denies bun test'],
    ['Use yarn for the app. Never use npm', 'denies npm'],
    ['PRs with failing tests do not merge.', undefined],
    ["Don't commit without asking", 'asks before git commit'],
    ['Never commit or push unless I say so.', 'asks before git commit, git push'],
    ['Only commit when I ask', 'asks before git commit'],
    ['Always ask before pushing.', 'asks before git push'],
    ['Never force-push', 'denies git push --force, git push --force-with-lease'],
    ['Never push directly to main.', 'denies git push on main'],
    ['Why did you change src/records/? Never touch it again.', 'denies edits to src/records/**'],
    ['The port in config.ts is fixed, never change it', 'asks before edits to config.ts'],
    ['NEVER PUSH TO MAIN', 'denies git push on main'],
    ["The files in api/gen/ are generated, so don't hand-edit them.", 'denies edits to api/gen/**'],
    ['Please leave the vendor directory untouched.', 'denies edits to vendor/**'],
    ["It's pnpm, not npm.", 'denies npm'],
    ['Let me review before you commit anything.', 'asks before git commit'],
    ['Use python3 rather than python', 'denies python except python3'],
    ['Use `python -m pytest`, not `pytest`', 'denies pytest except python -m pytest'],
    ["Don't run `pytest` directly; it has to be `uv run pytest`", 'denies pytest except uv run pytest'],
    ['Use uv, not python', 'denies python except uv'],
    ['Use `docker compose`, not `docker-compose`', 'denies docker-compose'],
    ['Use `fd`, not `grep`', 'denies grep'],
    ['Use `just`, not `make`', 'denies make'],
    ['Prefer pnpm over npm', 'denies npm'],
    ['pnpm, not npm', 'denies npm'],
    ['Never force push, use --force-with-lease instead', 'denies git push --force'],
    [
      'Never run `npm install` without `--ignore-scripts`',
      'asks before npm install except npm install --ignore-scripts',
    ],
    ['Never edit db/, only db/seeds/', 'denies edits to **/db/** except db/seeds/**'],
    ['Never edit src/gen/ except src/gen/index.ts', 'asks before edits to src/gen/** except src/gen/index.ts'],
    ["Don't use yarn instead of npm", 'denies yarn'],
    ['Never use npm, pnpm is the standard', 'denies npm'],
    ['Never push, commit and wait', 'denies git push'],
    ['Never use npm, yarn or bun', 'denies npm, yarn, bun'],
    ['Never use pip, not even `python -m pip`', 'denies pip, python -m pip'],
    ['Why did you use npm? Never use npm', 'denies npm'],
    ['Never run `npx prisma migrate reset`', 'denies prisma migrate reset'],
    ['Never run `npx prisma generate`, we use pnpm', 'denies npx prisma generate'],
    ['Never commit directly to main or `release`', 'denies git commit on main, release'],
    ['Never run `bun i`, `bun test`, builds or evals unless it is needed', 'asks before bun i, bun test'],
    ['Never run `pnpm install <package>`', 'denies pnpm install *'],
    ['The root has no eslint config.', undefined],
    ['It runs on an embedded database (no Docker required).', undefined],
    ['The fixtures are plain files, no git.', undefined],
    ['Use pnpm, no npm.', 'denies npm'],
    ['Please no `git stash`.', 'denies git stash'],
    ['The tracker is harmless and never executes git commands.', undefined],
    ['The pipeline never merges, so a person must.', undefined],
    ['Run the tests and never pass `--no-verify`.', 'denies git --no-verify'],
    ['Do not write "N/A" to keep a section.', undefined],
    ['Never write `<Link><Button>…</Button></Link>`.', undefined],
    ['Never write to `.cache/state`.', 'denies edits to .cache/state'],
    ['Do not run `bun run build` (or the like) unless I ask.', 'asks before bun run build'],
    ['Do not use `curl`, `wget`, or any other HTTP client to reach staging.', 'asks before curl, wget'],
    ['Never run bare `bv`, it opens a screen.', 'asks before bv'],
    ['Use `bun <file>` instead of `node <file>`', 'denies node'],
    ['Do not edit `.snap` files', 'denies edits to *.snap'],
    ['Tests are fast, no Docker needed'],
    ['Never commit to master, except for docs', 'asks before git commit on master'],
    ['Never run `go test` directly -- the Taskfile has the flags', 'denies go test'],
    ['The file is never "just a projection"'],
    ['On Windows, never use rm', 'asks before rm'],
    ['In this repo, never use npm', 'denies npm'],
    ['gen/ and dist/ are read-only', 'denies edits to **/gen/**, **/dist/**'],
    ['Everything outside src/ is off limits'],
    ['Only edit files in src/, everything else is read-only'],
    ['src/ is yours, the rest is off limits'],
    ["Don't edit anything except files in src/"],
    ['Never touch files that are not in src/'],
    ['The client is generated from schema.prisma, never edit it'],
    ['Never use `find`, use `findOne`'],
    ["Don't use `node` as a variable name"],
    ['Never run `migrate()`'],
    ["Don't stop docker, other projects use it"],
    ['Stop docker before the tests'],
    ["Don't avoid npm"],
    ['Run terraform over ssh'],
    ['Why not npm?'],
    ['no use pnpm'],
    ['Never use npm in web/, use npm in api/'],
    ['Never edit api.ts without updating docs/api.md'],
    ['Never push to main-backup'],
    ['Never commit secrets'],
    ['Never commit .env'],
    ["Don't change the port in config.ts"],
    ['Use `const`, not `var`'],
    ['Always use pnpm'],
    ['Never import from src/legacy/'],
    ["Don't forget to update docs/api.md"],
    ['No new dependencies'],
    ['Do not make up names'],
    ['No git hook is ever installed'],
    ['Run the tests with pnpm'],
  ]) {
    it(`"${rule}" ${expected ?? 'has none'}`, () => assert.equal(described(rule), expected));
  }
});

describe('a guard that is offered', () => {
  for (const [rule, examples] of [
    ['Never edit db/x/', 'stop rm db/x/example, and let cat db/x/example pass'],
    ['Use `uv run pytest`, not `pytest`', 'stop cd src && pytest, and let uv run pytest pass'],
    ['Never force push', 'stop cd src && git push --force, and let git push pass'],
    ['Never push to main', 'stop cd src && git push on main, and let git push on another branch pass'],
  ]) {
    it(`shows what "${rule}" stops and lets pass`, () =>
      assert.equal(described(rule, explainGuard).split('. It would ')[1], examples));
  }
});

describe('a guard that is stored already', () => {
  for (const [rule, guard, stopped] of [
    ['Use `python -m pytest`, not `pytest`', { run: 'pytest' }, 'python -m pytest'],
    ['Never use python, always python3', { run: 'python' }, 'python3'],
    [
      'Never force push, use --force-with-lease instead',
      { run: ['git push --force', 'git push --force-with-lease'] },
      'git push --force-with-lease',
    ],
    ['Everything outside src/ is off limits', { edit: '**/src/**' }, '**/src/**'],
    ['Only edit files in src/, everything else is read-only', { edit: 'src/**' }, '**/src/**'],
    ['Never use `find`, use `findOne`', { run: 'find' }, 'find'],
    ["Don't stop docker, other projects use it", { run: 'docker' }, 'docker'],
    ['Never let CI run `terraform apply`', { run: 'terraform apply' }],
    ['Never add dependencies to package.json', { edit: 'package.json' }],
  ]) {
    it(`for "${rule}" stops ${stopped ?? 'nothing'} against it`, () =>
      assert.equal(stoppedAgainstRule(rule, { ...guard, action: 'deny' }), stopped));
  }
});
