import { Sandbox } from '../test/support/sandbox';

const source = (index: number) => `src/area${index % 100}/module${index}.ts`;

/** A handshake of exactly `lines` lines, in which about two lines in three make a claim. */
export function handshakeOf(lines: number) {
  const kinds = [
    (n) => `- The logic of feature ${n} is in \`${source(n + 10)}\`.`,
    (n) => `- Keep feature ${n} small, and ask before changing how it behaves for existing users.`,
    (n) => `- Run \`npm run ${['build', 'test', 'lint'][n % 3]}\` after changing [module ${n}](${source(n + 10)}).`,
    (n) => `- \`handler${n + 10}()\` serves the requests of area ${n % 100}.`,
    (n) => `- Review ${n} found nothing that blocks the release.`,
    (n) => `- Tests for it live in \`src/area${n % 100}/\`.`,
  ];
  const titles = [
    'Identity',
    'Current State',
    'Tools & Vocabulary',
    'Rules & Boundaries',
    'In flight',
    'Contacts & Crew',
  ];
  const text = [
    '---',
    'handshake: crew',
    `updated: ${new Date().toISOString()}`,
    '---',
    '',
    '# Bench',
    '',
    `- Start at \`${source(0)}\`, then run \`npm run deploy\`.`,
  ];
  for (const [index, title] of titles.entries()) {
    text.push('', `## ${title}`, '');
    while (text.length < (lines * (index + 1)) / titles.length)
      text.push(kinds[text.length % kinds.length](text.length % 1900));
  }
  return `${text.join('\n')}\n`;
}

const made = new Map<string, Sandbox>();

/** A git repository with some history, in which two of the handshake's claims have rotted. */
export function projectOf(files: number, lines: number, copy = '') {
  const key = `${files} ${lines} ${copy}`;
  if (made.has(key)) return made.get(key) as Sandbox;
  const sources = Array.from({ length: files }, (_, index) => [
    source(index),
    `export function handler${index}() {\n  return ${index};\n}\n`,
  ]);
  const manifest = JSON.stringify({
    name: 'bench',
    version: '1.0.0',
    scripts: { build: 'tsc', test: 'mocha', lint: 'eslint' },
  });
  const project = new Sandbox({ 'package.json': manifest }, { git: false });
  project.git('init', '-q', '-b', 'main');
  project.git('config', 'gc.auto', '0');
  project.commit('Start', Object.fromEntries(sources));
  for (let index = 1; index < 10; index++)
    project.commit(`Change ${index}`, { [source(index)]: `export const value = ${index};\n` });
  project.git('mv', source(0), 'src/main.ts');
  project.commit('Rename the entry', { 'HANDSHAKE.md': handshakeOf(lines) });
  project.git('gc', '-q');
  made.set(key, project);
  return project;
}
