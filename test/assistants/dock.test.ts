import assert from 'node:assert/strict';
import { classify } from '../../src/core/document/classify';
import { SECTION_TITLES } from '../../src/core/document/model';
import { parseDocument } from '../../src/core/document/parse';
import { operationNamed } from '../../src/operations/registry';
import { Sandbox } from '../support/sandbox';
import { HANDSHAKE, projectFiles } from './support';

const FILES = {
  'HANDSHAKE.md': `${HANDSHAKE}\n## Tools & Vocabulary\n\n- SKU: a thing that we sell (level 1)\n- Dunning: chasing a late payment (level 3)\n`,
  '.handshake/config.yaml': 'glossary: { constants: { Φ: 0.042 }, ports: { GLOSS: 9292 } }\nroster: [{ callsign: γ }]',
  'package.json': '{ "name": "shop", "scripts": { "test": "mocha" } }',
  '.mcp.json': '{ "mcpServers": { "postgres": { "command": "pg", "env": { "DSN": "private-value" } } } }',
};

describe('dock', () => {
  it('has the universal shape, with the role, the rules and the profile, and writes nothing in the project', async () => {
    const project = new Sandbox(FILES);
    const before = projectFiles(project);
    const { text } = await project.call('dock', { provider: 'ChatGPT', role: '# Review\n<!-- the API' });
    const document = parseDocument(text);
    const titles = (level) => document.sections.filter((section) => section.level === level).map(({ title }) => title);
    assert.equal(classify('dock.md', document), 'dock');
    assert.deepEqual([titles(2), document.problems], [Object.values(SECTION_TITLES), []]);
    assert.deepEqual(titles(3), ['Role', 'Environment', 'Vocabulary', 'Tools', 'Rules', 'Profile', 'In flight']);
    assert.match(text, /Review &lt;!-- the API[^]*Prices are whole cents[^]*one step at a time[^]*- γ/);
    assert.deepEqual(projectFiles(project), before);
  });

  it('gives more of the glossary at each level, and remembers how far each provider has come', async () => {
    const project = new Sandbox(FILES);
    const terms = async (provider, level?) => {
      const { text } = await project.call('dock', { provider, level });
      return ['SKU', 'Φ', 'GLOSS', 'Dunning'].filter((term) => text.includes(term)).length;
    };
    assert.deepEqual([await terms('grok'), await terms('grok', 2), await terms('grok', 3)], [2, 3, 4]);
    assert.deepEqual([await terms('grok'), await terms('codex')], [4, 2]);
    await assert.rejects(terms('grok', 1.5), /There is no level 1\.5/);
  });

  it('lists only the tools that the provider has', async () => {
    const project = new Sandbox(FILES);
    const tools = async (provider) => /### Tools\n\n([^#]*)/.exec((await project.call('dock', { provider })).text)[1];
    assert.match(await tools('claude.ai'), /^- The user can run these for you: `npm test`\n- End with/);
    assert.doesNotMatch(await tools('codex'), /postgres/);
    assert.match(
      await tools('claude'),
      /^- Commands: `npm test`\n- MCP servers: `postgres`\n- Record work with `handshake note/,
    );
    await project.call('connect', { agents: ['claude'] });
    assert.match(await tools('claude'), /the `note` tool/);
  });

  it('reads a level and a role after the name in chat', () => {
    const { input } = operationNamed('dock').chat[0];
    assert.deepEqual(input('chatgpt 2 review the API'), { provider: 'chatgpt', level: 2, role: 'review the API' });
    assert.deepEqual(input('grok 3D modelling'), { provider: 'grok', level: undefined, role: '3D modelling' });
    assert.deepEqual(input('grok --level 3 --role tests'), { provider: 'grok', level: 3, role: 'tests' });
  });
});
