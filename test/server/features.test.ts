import fc from 'fast-check';
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { stringify } from 'yaml';
import { yamlPosition } from '../../src/server/yaml-position';
import { afterRename, crew, daysAgo, instance, TOKEN } from '../check/support';
import { Client, stopClients } from './client';

const FILE = 'HANDSHAKE.md';

describe('the language server: features', () => {
  let client;
  const updated = new Date().toISOString();
  const sound = (body = '- x', options = {}) => crew(body, { updated, ...options });
  const labels = async (name, text) => (await client.at('completion', name, text)).items.map(({ label }) => label);
  const hover = async (name, text) => (await client.at('hover', name, text))?.contents.value;

  before(
    async () =>
      (client = await Client.start(
        afterRename({ 'docs/my notes.md': '', [FILE]: sound('- `src/cart.ts` or `src/cart.ts`\n- `src/cart.ts`') }),
      )),
  );
  after(stopClients);

  const FIXES = [
    ['adds a section', sound('- x', { without: ['Rules & Boundaries'] }), /Add the section/, sound()],
    ['corrects a level', instance('  intent: { disclosure: opn }'), /open/, instance('  intent: { disclosure: open }')],
    ['merges by item', sound('<<<<<<< a\n- x\n=======\n- y\n>>>>>>> b'), /Merge/, sound('- x\n- y')],
    ['closes a fence', sound('```\nls'), /Close the fence/, sound('```\nls\n```')],
    ['redacts a secret', sound(`- ${TOKEN}`), /Redact/, sound('- [redacted]')],
    [
      'ignores a finding',
      sound('- `src/cart.ts`'),
      /Ignore/,
      sound('- `src/cart.ts` <!-- handshake-ignore dead-path only "src/cart.ts" -->'),
    ],
  ];
  for (const [name, broken, title, expected] of FIXES) {
    it(name, async () => {
      const [found] = await client.open(FILE, broken);
      assert.deepEqual(await client.fix(FILE, found, title), []);
      assert.equal(client.text(FILE), expected);
    });
  }

  it('refreshes the date, and spells out an ambiguous one', async () => {
    const [stale] = await client.open(FILE, crew('- x', { updated: daysAgo(3) }));
    assert.deepEqual(await client.fix(FILE, stale, /Refresh/), []);
    const [unclear] = await client.open(FILE, crew('- x', { updated: '"02.05.2025 10:00"' }));
    await client.fix(FILE, unclear, /2025-05-02/);
    assert.match(client.text(FILE), /^updated: "2025-05-02 10:00"$/m);
  });

  it('applies all safe fixes when asked to, as on save', async () => {
    const [first] = await client.open(FILE, sound('- `src/cart.ts`', { without: ['Identity', 'Current State'] }));
    assert.deepEqual(await client.fix(FILE, first, /all safe/, ['source.fixAll']), []);
    assert.equal(client.text(FILE), sound('- `src/basket.ts`'));
  });

  it('completes criteria, fields and levels in half-typed YAML', async () => {
    const at = (criteria) => labels('me.md', instance(criteria));
    assert.deepEqual((await at('  da¦')).slice(0, 3), ['identity', 'intent', 'mandate']);
    assert.deepEqual(await at('  intent: { disclosure: ¦'), ['open', 'on-request', 'never']);
    assert.deepEqual(await at('  intent:\n    requirement: m¦'), ['mandatory', 'desired', 'optional']);
    assert.deepEqual(await at('  intent: { disclosure: open, ¦ }'), ['disclosure', 'requirement', 'value']);
    assert.deepEqual(await at('  mandate:\n    value:\n      ¦'), ['commit_up_to', 'until', 'revocable_by']);
    assert.ok((await at('  intent: {}\nprojections:\n  default: [intent, ¦]')).includes('counterpart-form'));
    assert.deepEqual(await at('  intent: { value: ¦ }'), []);
  });

  it('replaces the whole of a hyphenated word', async () => {
    const { items } = await client.at('completion', 'me.md', instance('  intent: { disclosure: on-r¦ }'));
    await client.edit('me.md', [items.find(({ label }) => label === 'on-request').textEdit]);
    assert.equal(client.text('me.md'), instance('  intent: { disclosure: on-request }'));
  });

  it('completes the missing section first, paths, and codes', async () => {
    const sections = await labels(FILE, sound('## ¦', { without: ['Contacts & Crew'] }));
    assert.equal(sections[0], 'Contacts & Crew');
    assert.ok(sections.includes('In flight') && !sections.includes('Identity'));
    assert.deepEqual((await labels(FILE, sound('- `¦`'))).sort(), [FILE, 'docs/', 'src/']);
    assert.deepEqual((await labels(FILE, sound('- `node src/b¦'))).sort(), ['basket.ts', 'pay.ts']);
    assert.deepEqual(await labels(FILE, sound('- `src/pay.ts` and ¦')), []);
    assert.ok((await labels(FILE, sound('<!-- handshake-ignore ¦ -->'))).includes('dead-path'));
    const { items } = await client.at('completion', 'src/AGENTS.md', '[notes](../docs/¦)');
    assert.deepEqual(
      items.map(({ textEdit }) => textEdit.newText),
      ['my%20notes.md'],
    );
  });

  it("explains a criterion with this role's default, and a level", async () => {
    const text = instance('  sour¦ces: { disclosure: never }');
    assert.match(
      await hover('me.md', text),
      /^`sources`: The sources[^]*`private`: disclosure `never`, requirement `optional`\.$/,
    );
    assert.match(
      await hover('me.md', text.replace('private', 'agent')),
      /`agent`: disclosure `open`, requirement `mandatory`/,
    );
    assert.match(
      await hover('me.md', instance('  sources: { disclosure: ne¦ver }')),
      /nobody\. The default for `private`/,
    );
  });

  it("shows a claim's verdict and evidence, and nothing over plain words", async () => {
    assert.match(await hover(FILE, sound('- `src/p¦ay.ts`')), /^\*\*Verified.*src\/pay\.ts/);
    const silenced = sound('- `src/c¦art.ts` <!-- handshake-ignore -->');
    assert.match(await hover(FILE, silenced), /^\*\*Contradicted.*src\/basket\.ts/);
    assert.equal(await hover(FILE, sound('- pla¦in')), undefined);
  });

  it("adds only the commit's subject and date to what a diagnostic says, and links the code to the manual", async () => {
    const subject = client.sandbox.git('log', '-1', '--diff-filter=R', '--format=%s').trim();
    const text = await hover(FILE, sound('- `src/c¦art.ts`'));
    assert.match(text, new RegExp(`^\`[\\da-f]{7}\` ${subject}  \\n.*\\(\\d{4}-\\d\\d-\\d\\d\\)$`));
    const [{ codeDescription }] = await client.diagnostics(FILE);
    assert.match(readFileSync(new URL(codeDescription.href), 'utf8'), /## Diagnostics[^]*`dead-path`/);
  });

  it('offers each quick fix once, with fix all and ignore in this file', async () => {
    const [first] = await client.open(FILE, sound('- `src/cart.ts` or `src/cart.ts`\n- `src/cart.ts`'));
    assert.deepEqual(
      (await client.actions(FILE, first)).map(({ title }) => title),
      [
        'Change to src/basket.ts',
        'Fix all that can be fixed safely',
        'Ignore dead-path for "src/cart.ts"',
        'Ignore dead-path in this file',
      ],
    );
    assert.deepEqual(await client.fix(FILE, first, /Fix all/), []);
    const [again] = await client.open(FILE, sound('- `src/cart.ts`\n- `src/cart.ts`'));
    assert.deepEqual(await client.fix(FILE, again, /in this file/), []);
  });

  it('ignores one finding of a code block, and keeps the others', async () => {
    const [first, second] = await client.open(FILE, sound('```sh\nnode src/cart.ts\nnode ./src/cart.ts\n```'));
    const left = await client.fix(FILE, first, /Ignore dead-path for/);
    assert.deepEqual(
      left.map(({ message }) => message),
      [second.message],
    );
  });

  it('links a path that exists, and no other', async () => {
    await client.open(FILE, sound('- `src/pay.ts`, `src/cart.ts`'));
    const links = await client.request('documentLink', FILE);
    assert.deepEqual(
      links.map(({ range, target }) => [range.start, target]),
      [[{ line: 13, character: 3 }, client.uri('src/pay.ts')]],
    );
  });

  it('shows the token cost of each section that is not empty', async () => {
    await client.open(FILE, sound('word '.repeat(100)));
    const lenses = await client.request('codeLens', FILE);
    const costs = new Map(
      lenses.map(({ range, command }) => [range.start.line, Number(/(\d+) token/.exec(command.title)[1])]),
    );
    assert.deepEqual([...costs.keys()], [5, 11]);
    assert.ok(costs.get(11) > 100 && costs.get(11) < 115 && costs.get(5) > costs.get(11));
  });
});

describe('the position in half-typed YAML', () => {
  it('agrees with the YAML library, in block and flow style, whatever stands before', () => {
    const key = fc.stringMatching(/^k[a-z-]{0,6}$/);
    const decoy = fc.constantFrom('plain', "it's", 'a: {b', '# x', 'http://a.b/c', ['x', 'y'], { z: [1] });
    const property = fc.property(
      fc.array(fc.tuple(key, decoy), { minLength: 1, maxLength: 4 }),
      fc.boolean(),
      (levels, flow) => {
        const value = levels.reduceRight((inner, [name, other]) => ({ other, [name]: inner }), 'HERE');
        const text = stringify(value, { collectionStyle: flow ? 'flow' : 'block', aliasDuplicateObjects: false });
        const path = levels.map(([name]) => name);
        assert.deepEqual(yamlPosition(text.slice(0, text.indexOf('HERE'))), { path, expects: 'value' });
      },
    );
    fc.assert(property, { seed: 3, numRuns: 1000 });
  });
});
