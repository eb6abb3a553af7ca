import fc from 'fast-check';
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readInline } from '../../src/core/document/inline';
import { parseDocument } from '../../src/core/document/parse';
import { loadDocument, openProject } from '../../src/io/project';
import { stateFile } from '../../src/io/store/state';
import { ClaimJudge } from '../../src/operations/claims/judge';
import { findRot } from '../../src/operations/claims/rot';
import { filesNamed, Repo, describe as show } from './support';

const HANDSHAKE = `---
handshake: crew
---

## Tools & Vocabulary

- Login is in \`src/auth.ts\`.
- Totals are in \`src/cart.ts\`.
- Rates are in \`src/tax.ts\`. <!-- handshake-ignore dead-path -->
- Call \`sumTotal()\`.
`;

function rotted() {
  const repo = new Repo({
    ...filesNamed('src/auth.ts', 'src/cart.ts'),
    'src/tax.ts': 'function sumTotal() {}\n',
    'HANDSHAKE.md': HANDSHAKE,
  });
  repo.git('mv', 'src/auth.ts', 'src/login.ts');
  repo.remove('src/tax.ts');
  repo.commit('Move');
  return repo;
}

/** The git commands that a step starts, by git's own trace. */
async function gitCommandsOf(repo, step) {
  const trace = join(repo.folder, 'trace');
  repo.env.GIT_TRACE = trace;
  repo.git('version');
  const earlier = readFileSync(trace, 'utf8').length;
  await step();
  return [
    ...readFileSync(trace, 'utf8')
      .slice(earlier)
      .matchAll(/built-in: git ([\w-]+)/g),
  ].map((match) => match[1]);
}

async function rotOf(repo, folder = repo.root) {
  const project = await openProject(folder, repo.context());
  return (await findRot(project, loadDocument(project, 'HANDSHAKE.md'))).map(({ message }) =>
    message.replace(/\b[\da-f]{7}\b/, 'ID'),
  );
}

describe('rot at boot', () => {
  it('marks each rotted line with its correction, unless it is silenced', async () => {
    const { context } = await rotted().call('boot');
    assert.match(
      context,
      /Login is in `src\/auth.ts`\. \[STALE: `src\/auth.ts` was moved in \w{7}; it is now `src\/login.ts`\.\]/,
    );
    assert.match(context, /Call `sumTotal\(\)`\. \[STALE: /);
    assert.equal(context.match(/\[STALE: `/g).length, 2);
  });

  it('writes nothing in a preview', async () => {
    const repo = rotted();
    await repo.call('boot');
    repo.commit('More');
    const before = repo.snapshot();
    assert.match((await repo.call('boot', { peek: true })).context, /STALE/);
    assert.deepEqual(repo.snapshot(), before);
  });

  it('reads history once for each commit, and then only what is new', async () => {
    const repo = rotted();
    await repo.call('boot');
    const first = await rotOf(repo);
    assert.deepEqual(
      (await gitCommandsOf(repo, () => rotOf(repo))).filter((name) => /tree|rev-list|grep/.test(name)),
      [],
    );
    repo.remove('src/cart.ts');
    repo.commit('Delete');
    assert.deepEqual(await rotOf(repo), [first[0], '`src/cart.ts` was deleted in ID.', first[1]]);
    assert.match(readFileSync(join(repo.folder, 'trace'), 'utf8'), /rev-list .* \w{40}\.\.\w{40}/);
    repo.git('reset', '-q', '--hard', 'HEAD~2');
    assert.deepEqual(await rotOf(repo), []);
  });

  it('keeps a verdict only while all that it rests on holds', async () => {
    const repo = rotted();
    repo.write({ 'HANDSHAKE.md': `${HANDSHAKE}- Working on branch \`feat/pay\`.\n` });
    await repo.call('boot');
    const subjects = async () => (await rotOf(repo)).map((message) => /`(.*?)`/.exec(message)[1]);
    assert.deepEqual(await subjects(), ['src/auth.ts', 'sumTotal', 'feat/pay']);
    repo.git('branch', 'feat/pay');
    assert.deepEqual(await subjects(), ['src/auth.ts', 'sumTotal']);
    repo.write({ 'lib/sum.ts': 'function sumTotal() {}' });
    assert.deepEqual(await subjects(), ['src/auth.ts']);
    repo.remove('src/cart.ts');
    assert.deepEqual(await subjects(), ['src/auth.ts', 'src/cart.ts']);
    repo.write({ 'src/.gitignore': 'auth.ts\n' });
    assert.deepEqual(await subjects(), ['src/cart.ts']);
  });

  it('survives a damaged cache', async () => {
    const repo = rotted();
    await repo.call('boot');
    const expected = await rotOf(repo);
    const file = stateFile(await openProject(repo.root, repo.context()), 'verdicts', 'history');
    const cache = JSON.parse(file.text());
    const wrong = {
      ...cache,
      deleted: [['auth.ts', 5], 3],
      named: [['auth.ts', [null]]],
      removal: [['sumTotal', 'x']],
    };
    for (const damage of ['{"version":1,', JSON.stringify(wrong)]) {
      file.write(damage);
      repo.write({ 'HANDSHAKE.md': `${repo.read()}\n` });
      assert.deepEqual(await rotOf(repo), expected);
    }
  });

  it('counts paths from a project below the root of its repository', async () => {
    const text = '## In flight\n\n## Tools\n\n`src/a.ts`, `my app/src/b.ts`, `oldName()`, `src/top.ts`';
    const repo = new Repo({
      ...filesNamed('src/top.ts', 'my app/src/a.ts', 'my app/src/b.ts'),
      'my app/c.js': 'function oldName() {}\n',
      'my app/HANDSHAKE.md': text,
    });
    repo.git('mv', 'my app/src/a.ts', 'my app/src/ä.ts');
    repo.commit('Move', { 'my app/c.js': '' });
    assert.deepEqual(await rotOf(repo, repo.path('my app')), [
      '`src/a.ts` was moved in ID; it is now `src/ä.ts`.',
      '`oldName` is no longer in the code: it was removed in ID (`c.js`).',
    ]);
  });
});

describe('a checker that is kept', () => {
  it('starts no git process to judge an edited text', async () => {
    const repo = rotted();
    assert.notDeepEqual(await gitCommandsOf(repo, () => repo.judge(HANDSHAKE)), []);
    assert.deepEqual(await gitCommandsOf(repo, () => repo.judge(`${HANDSHAKE}- And \`login.ts\`.`)), []);
    await repo.message('Frame 1');
    assert.deepEqual(await gitCommandsOf(repo, () => repo.message('Frame 2: see src/cart.ts')), []);
  });

  it('counts a claim that there was no time for as unknown, and settles it later', async () => {
    const facts = await rotted().checker();
    const document = parseDocument('`src/auth.ts`, `src/cart.ts`');
    const hurried = await facts.judgeDocument('CLAUDE.md', document, { budget: 0 });
    assert.deepEqual(hurried.map(show), ['unknown src/auth.ts', 'match src/cart.ts']);
    assert.equal(hurried[0].verdict.late, true);
    assert.equal((await facts.judgeDocument('CLAUDE.md', document))[0].verdict.kind, 'mismatch');
  });

  it('starts no process where the folder is not trusted', async () => {
    const repo = rotted();
    const facts = new ClaimJudge(await openProject(repo.root, repo.context({ trusted: false })));
    const judge = async () =>
      assert.deepEqual((await facts.judgeDocument('CLAUDE.md', parseDocument('`cart.ts`'))).map(show), [
        'match cart.ts',
      ]);
    assert.deepEqual(await gitCommandsOf(repo, judge), []);
  });

  it('tells the rot that a branch caused from the rot that it inherited', async () => {
    const repo = rotted();
    repo.git('checkout', '-q', '-b', 'work');
    repo.remove('src/cart.ts');
    repo.commit('Delete');
    const facts = await repo.checker();
    const judged = await repo.judge(`${HANDSHAKE}- So 1 + 1 = 3.`, 'HANDSHAKE.md');
    assert.deepEqual((await facts.causedSince('main', 'HANDSHAKE.md', judged)).map(show), [
      'mismatch src/cart.ts',
      'mismatch 1 + 1 = 3',
    ]);
    await assert.rejects(facts.causedSince('--all', 'HANDSHAKE.md', judged), /no commit that "--all"/);
  });
});

describe('any text', () => {
  const pieces = [
    '`',
    '``',
    '[',
    '](',
    ')',
    '(',
    '\n',
    '\r\n',
    ' ',
    '- ',
    '| ',
    '```\n',
    '<!--',
    '-->',
    '../',
    '/',
    '.',
    '*',
    '😀',
    '\\',
    '\0',
    '%',
    ':',
    'src/',
    'a.ts',
    'npm run ',
    'make ',
    'cd ',
    'port ',
    '80',
    '1',
    ' + ',
    ' = ',
    'Φ',
    'branch ',
    'feat/x',
    '├── ',
    'v1.2',
    '__proto__',
    'constructor',
  ];
  const texts = fc.array(fc.constantFrom(...pieces), { maxLength: 40, size: 'max' }).map((parts) => parts.join(''));

  it('gives code spans and links in order, inside the text', () => {
    const property = fc.property(texts, (text) => {
      let end = 0;
      for (const { span, content } of readInline(text)) {
        assert.ok(
          end <= span.start && span.start < content.start && content.start <= content.end && content.end <= span.end,
        );
        end = span.end;
      }
      assert.ok(end <= text.length);
    });
    fc.assert(property, { seed: 3, numRuns: 2000 });
  });

  it('gives claims that stand where they say', async () => {
    const repo = new Repo(
      { 'src/a.ts': '', 'package.json': '{}', '.handshake/config.yaml': 'glossary: { constants: { Φ: 1 } }' },
      { git: false },
    );
    const property = fc.asyncProperty(texts, async (text) => {
      for (const { claim } of [...(await repo.judge(text)), ...(await repo.message(text)).claims])
        assert.equal(text.slice(claim.span.start, claim.span.end), claim.text);
    });
    await fc.assert(property, { seed: 3, numRuns: 1000 });
  });
});
