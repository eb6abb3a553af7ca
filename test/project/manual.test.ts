import assert from 'node:assert/strict';
import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { generatedFiles } from '../../scripts/generate';
import { ROOT, Sandbox } from '../support/sandbox';

const PAGES = [
  'README.md',
  'ARCHITECTURE.md',
  ...readdirSync(join(ROOT, 'docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];

/** The `handshake` lines of a page's shell blocks, as words. A comment "# exits 1" states another exit code. */
function commandsOf(text: string) {
  const lines = [...text.matchAll(/^```sh\n([^]*?)^```/gm)].flatMap(([, block]) => block.split('\n'));
  return lines
    .filter((line) => line.startsWith('handshake '))
    .map((line) => {
      const words = line.match(/"[^"]*"|'[^']*'|#.*|\S+/g).filter((word) => !word.startsWith('#'));
      return {
        line,
        args: words.slice(1).map((word) => word.replace(/^(["'])(.*)\1$/, '$2')),
        status: Number(/# exits (\d)/.exec(line)?.[1] ?? 0),
      };
    });
}

describe('generated files', () => {
  it('are what `npm run generate` writes', () => {
    for (const [path, text] of Object.entries(generatedFiles()))
      assert.equal(readFileSync(path, 'utf8'), text, relative(ROOT, path));
  });
});

describe('the manual', () => {
  for (const page of PAGES) {
    const text = readFileSync(join(ROOT, page), 'utf8');
    const commands = commandsOf(text);
    if (commands.length === 0) continue;
    it(`${page} shows commands that work, in their order`, () => {
      const project = new Sandbox();
      cpSync(join(ROOT, 'examples', 'shop'), project.root, { recursive: true });
      project.commit('Add the shop');
      try {
        for (const { line, args, status } of commands) {
          const result = project.cli(args.map((word) => word.replace(/^~(?=\/)/, project.home)));
          assert.equal(result.status, status, `${line}\n${result.stdout}${result.stderr}`);
        }
      } finally {
        project.cli(['modemx', 'stop']);
      }
    });
  }

  it('links only to files that exist, and the README to every page', () => {
    const links = (page) =>
      [
        ...readFileSync(join(ROOT, page), 'utf8')
          .replace(/^```[^]*?^```|`.*?`/gm, '')
          .matchAll(/\]\((?!https?:|#)([^)#]+)/g),
      ].map(([, target]) => join(dirname(page), target));
    for (const page of PAGES)
      for (const target of links(page)) assert.ok(existsSync(join(ROOT, target)), `${page} links to ${target}`);
    assert.deepEqual(
      PAGES.slice(1).filter((page) => !links('README.md').includes(join(page))),
      [],
    );
  });
});
