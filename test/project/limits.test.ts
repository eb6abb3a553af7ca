import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { CLI, Sandbox } from '../support/sandbox';

/** The cap only turns a hang or a blow-up into a failure; speed is the benchmark's business. */
function capped(project, args) {
  const options = {
    cwd: project.root,
    env: project.env,
    encoding: 'utf8',
    timeout: 60_000,
    maxBuffer: 2 ** 27,
  } as const;
  const { status, stdout, stderr } = spawnSync(process.execPath, ['--max-old-space-size=256', CLI, ...args], options);
  assert.ok([0, 1, 2].includes(status), `${args.join(' ')} did not end by itself: ${stderr.slice(0, 300)}`);
  assert.doesNotMatch(stderr, /Unexpected failure|\n\s+at /);
  return stdout + stderr;
}

const front = (yaml) => `---\nhandshake: crew\n${yaml}\n---\n## In flight\n`;
const aliases = Array.from(
  { length: 12 },
  (_, level) => `a${level + 1}: &a${level + 1} [${Array(9).fill(`*a${level}`)}]`,
);

describe('input past a limit', () => {
  const REFUSED = {
    'a file over 5 MB': ['x'.repeat(6 * 2 ** 20), /5 MB/],
    'frontmatter over 64 KB': [
      front(Array.from({ length: 9000 }, (_, index) => `key${index}: value`).join('\n')),
      /over 64 KB/,
    ],
    'YAML nested 10,000 deep': [front(`a: ${'['.repeat(10_000)}`), /more than 64 levels/],
    'an alias bomb': [front(['a0: &a0 [x]', ...aliases].join('\n')), /aliases expand too far/],
    'a list nested 10,000 deep': [`## In flight\n${'- '.repeat(10_000)}x\n`, /more than 40 levels/],
  };
  for (const [name, [text, cause]] of Object.entries(REFUSED)) {
    it(`is refused with its cause: ${name}`, () => {
      const project = new Sandbox({ 'HANDSHAKE.md': text }, { git: false });
      for (const args of [['boot'], ['note', 'task', 'One'], ['check']]) assert.match(capped(project, args), cause);
      assert.equal(project.read(), text);
    });
  }

  it('is refused in the config too', () => {
    const project = new Sandbox({ '.handshake/config.yaml': ['a0: &a0 [x]', ...aliases].join('\n') }, { git: false });
    assert.match(capped(project, ['boot']), /config\.yaml.*aliases expand too far/);
  });
});

describe('awkward input within the limits', () => {
  const AWKWARD = {
    'one long line': `- ${'a_'.repeat(150_000)}`,
    'runs of brackets, ticks and spaces': ['[', '`a', '(', '<', '*', ' ', '1+', 'a/']
      .map((run) => `- x${run.repeat(40_000)}y`)
      .join('\n'),
    'many tasks': Array.from({ length: 20_000 }, (_, index) => `- [ ] Task ${index}`).join('\n'),
    'many headings': Array.from(
      { length: 10_000 },
      (_, index) => `## Part ${index} (2026)\n\n\`\`\`\ncode\n\`\`\`\n`,
    ).join('\n'),
  };
  for (const [name, body] of Object.entries(AWKWARD)) {
    it(`goes through the cycle: ${name}`, () => {
      const project = new Sandbox({ 'HANDSHAKE.md': `## In flight\n\n${body}\n` });
      for (const args of [['boot'], ['note', 'task', 'Paint the fence'], ['close'], ['check']]) capped(project, args);
      assert.match(project.read(), /- \[ \] Paint the fence/);
    });
  }
});
