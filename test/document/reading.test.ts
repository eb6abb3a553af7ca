import assert from 'node:assert/strict';
import { classify } from '../../src/core/document/classify';
import { readHeading } from '../../src/core/document/headings';
import { parseDocument } from '../../src/core/document/parse';
import { readTasks } from '../../src/core/document/tasks';

const tasks = (text) => readTasks(parseDocument(text)).map(({ list, text: words }) => `${list}: ${words}`);
const problems = (text) => parseDocument(text).problems.map(({ message }) => message);

describe('headings', () => {
  const MEANINGS = {
    identity: ['Identity', 'Project Overview', 'What This Repo Is', 'Role', 'Goal', 'SECTION 1 — IDENTITY'],
    state: ['Current Status', 'Current Work Focus', 'TL;DR', 'Where we stopped', 'CURRENT STATE (as of 2026-06-03)'],
    tools: [
      'Tools & Vocabulary',
      'Development Setup',
      'Commands',
      'Key Files',
      'Technology Stack',
      'Project Structure',
    ],
    rules: ['Conventions', 'Technical Constraints', 'Critical Rules', 'What NOT to Do', 'Definition of Done'],
    context: ['Start here', 'How to resume', 'Context and Continuation'],
    crew: ['Agent Roster', 'Team Context', '6. Contacts & Crew'],
    history: ['Recent Changes', 'Session Log'],
    inflight: ['In-Flight', '🚧 In Progress', 'Ongoing Tasks', 'Active Focus', '現在のタスク', 'In\u00A0flight:'],
    done: ['What Works', 'Completed Features', '✅ Done'],
    next: ['Next Steps', "What's Left to Build", 'Next Up', 'What’s NOT done', 'Nächste Schritte'],
    parked: ['Future Considerations', 'Out of scope', 'Open Threads'],
    blocked: ['Known Issues', 'Current Challenges'],
    decisions: ['Active Decisions and Considerations', 'Key Technical Decisions'],
  };
  for (const [meaning, titles] of Object.entries(MEANINGS)) {
    it(`reads the usual spellings of ${meaning}`, () => {
      for (const title of titles) assert.equal(readHeading(title).role ?? readHeading(title).list, meaning, title);
    });
  }

  it('does not match on a keyword', () => {
    for (const title of ['Next.js 15 Patterns', 'State Management', 'Context API', 'Role-based access']) {
      assert.deepEqual(readHeading(title), {}, title);
    }
  });
});

describe('tasks', () => {
  it('reads boxes, tick marks, numbers and wrapped lines', () => {
    const text =
      '## In Progress\n* [ ] One that\n  wraps\n* [X] Two\n* ✅ Three\n\n## Next Steps\n1. Four\n   - a detail\n   - [ ] Five\n';
    assert.deepEqual(tasks(text), ['inflight: One that wraps', 'done: Two', 'done: Three', 'next: Four', 'next: Five']);
  });

  it('takes a bold line for a heading, until the next one', () => {
    assert.deepEqual(tasks('**In flight:**\n- One\n\n**Links**\n\n- Not a task\n'), ['inflight: One']);
  });

  it('takes a week or a date under a plan for a target, and elsewhere for a record', () => {
    const under = (title) =>
      readTasks(parseDocument(`## ${title}\n\n### Week 1\n\n- [ ] A\n\n### 2027-01-05\n\n- [ ] B\n`)).length;
    assert.deepEqual(['Next Steps', 'In flight', 'Roadmap', 'Context', 'Session log'].map(under), [2, 2, 2, 0, 0]);
  });

  it('reads a list by its name with a noun or a time after it', () => {
    const titles = ['In-flight tasks', 'Deferred items', 'Done today', 'Next steps for tomorrow', 'State items'];
    assert.deepEqual(
      titles.map((title) => parseDocument(`## ${title}\n`).sections[0].list),
      ['inflight', 'parked', 'done', 'next', undefined],
    );
  });

  it('reads a bullet that names its list, in Context only', () => {
    const bullets = '- In flight:\n  - Cart\n  - [x] Tax\n- **Parked:** dark mode\n- **Blocked:** none\n- Pending: 3\n';
    const under = (title) =>
      readTasks(parseDocument(`## ${title}\n\n${bullets}`)).map(({ list, text }) => `${list} ${text}`);
    assert.deepEqual(under('Context'), ['inflight Cart', 'done Tax', 'parked **Parked:** dark mode']);
    assert.deepEqual(under('Rules'), []);
  });

  it('finds no task in rules, history, code, comments or filler', () => {
    const text = [
      '## Rules\n- ✅ Use tabs\n- ❌ Use spaces\n- [ ] Tests pass',
      '## Session Log\n### In flight\n- [ ] Old',
      '## 2026-06-03 Publish\n### Next\n- Older',
      '## Blocked\n- None\n\n```\n- [ ] Example\n```\n<!--\n- [ ] Hidden\n-->',
    ];
    assert.deepEqual(tasks(text.join('\n\n')), []);
  });

  it('gives exact ranges under CRLF and emoji', () => {
    const text = '# 🎉 Shop\r\n\r\n## Next\r\n\r\n- [ ] Ship 🚀 it\r\n  today\r\n\r\nAfter\r\n';
    const [{ span, content, checkbox }] = parseDocument(text).items;
    const slices = [span, content, checkbox.span].map(({ start, end }) => text.slice(start, end));
    assert.deepEqual(slices, ['- [ ] Ship 🚀 it\r\n  today\r\n', 'Ship 🚀 it\r\n  today', '[ ]']);
  });
});

describe('problems of structure', () => {
  const [begin, end] = ['<!-- handshake:begin state -->\n', '<!-- handshake:end state -->\n'];
  const CASES = {
    'broken YAML': ['---\nupdated: [1\n---\n', /broken YAML frontmatter on line/],
    'frontmatter in another language': ['---js\nupdated: 1\n---\n', /only YAML is read/],
    'deep YAML': [`---\na: ${'['.repeat(1000)}\n---\n`, /nested more than 64/],
    'a conflict': ['# A\n<<<<<<< HEAD\n- a\n=======\n- b\n>>>>>>> x\n', /conflict markers on line 2/],
    'a lone begin marker': [`# A\n${begin}- a rule\n`, /begin marker with no end marker on line 2/],
    'reversed markers': [end + begin, /end marker with no begin marker on line 1/],
    'doubled markers': [begin + end + begin + end, /second "state" block on line 3/],
    'an open fence': ['# A\n```js\ncode\n', /code fence on line 2 that is never closed/],
    'an open comment': ['# A\n<!-- note\n## B\n', /comment or HTML block on line 2/],
    'a wrapping fence': ['```markdown\n# A\n```\n', /wrapped in one code fence/],
    'a deep list': [
      Array.from({ length: 60 }, (_, depth) => `${'  '.repeat(depth)}- a\n`).join(''),
      /nested more than 40/,
    ],
    'a newer format': ['---\nhandshake: crew\nformat: 2\n---\n', /format 2/],
  };
  for (const [name, [text, message]] of Object.entries(CASES)) {
    it(`names ${name}`, () => assert.match(problems(text)[0] ?? '', message));
  }

  it('sees no conflict in a code block that introduces one, and sees one in any other', () => {
    const block = (lead) => `\`\`\`\n${lead}\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> tax\nWhich?\n\`\`\`\n`;
    const codes = (lead) => parseDocument(block(lead)).problems.map(({ code }) => code);
    assert.deepEqual([codes('I found a conflict:'), codes('npm test')], [[], ['merge-conflict']]);
  });

  it('sees none in a conflict or marker that is quoted as an example, or in two rules', () => {
    assert.deepEqual(problems(`# A\n\n\`\`\`\n<<<<<<< a\nx\n=======\ny\n>>>>>>> b\n\`\`\`\n\n~~~\n${begin}~~~\n`), []);
    assert.deepEqual(problems('# A\n\n---\n\nNote: this is prose: really\n\n---\n'), []);
  });
});

describe('kinds of file', () => {
  const kind = (path, text) => classify(path, parseDocument(text));

  it('lets frontmatter decide before the name', () => {
    assert.equal(kind('HANDSHAKE.md', '---\nconvention: ai-handshake\n---\n'), 'convention');
    assert.equal(kind('handshake.md', '# Title\n\n---\nType: Crew\n---\n'), 'crew');
    assert.equal(kind('notes.md', '---\nhandshake: dock\nbroken: [\n---\n'), 'dock');
  });

  it('tells a handshake from a document about a protocol', () => {
    const tls =
      '# Handshake\n\n## Overview\n\nThe client sends a ClientHello with its cipher list and a nonce over TCP.\n\n## TODO\n';
    assert.equal(kind('HANDSHAKE.md', tls), 'other');
    assert.equal(kind('HANDSHAKE.md', `${tls}\n## In flight\n- [ ] Resume TLS sessions\n`), 'crew');
    assert.equal(kind('HANDSHAKE.md', '## Rules\n- No force push\n'), 'crew');
  });

  it('knows context files by name, nested too', () => {
    for (const path of [
      'AGENTS.md',
      'web/CLAUDE.md',
      '.github/copilot-instructions.md',
      'SESSION_HANDOFF.md',
      'memory-bank/progress.md',
    ]) {
      assert.equal(kind(path, '# A\n'), 'context', path);
    }
    assert.equal(kind('README.md', '## In flight\n'), 'other');
  });
});
