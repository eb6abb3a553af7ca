import { Sandbox } from '../support/sandbox';

const SECTIONS = [
  'Identity',
  'Current State',
  'Tools & Vocabulary',
  'Rules & Boundaries',
  'Context & Continuation',
  'Contacts & Crew',
];

/** A sound crew handshake. `body` goes under Tools & Vocabulary, and starts on line 14. */
export function crew(body = '- Nothing yet.', { updated = new Date().toISOString(), without = [] as string[] } = {}) {
  const sections = SECTIONS.filter((title) => !without.includes(title)).map((title) =>
    title.startsWith('Tools') ? `## ${title}\n\n${body}` : `## ${title}`,
  );
  return `---\nhandshake: crew\nupdated: ${updated}\n---\n\n# Shop\n\n${sections.join('\n\n')}\n`;
}

/** A sound Convention Instance, with `criteria` from line 8 on. */
export function instance(criteria = '  intent: { disclosure: open, requirement: mandatory, value: "Buy a bike" }') {
  const head = 'convention: ai-handshake\nconvention_version: 0.1.0\nparty:\n  role: private\n  id: buyer-17';
  return `---\n${head}\ncriteria:\n${criteria}\n---\n\n# My Instance\n`;
}

/** Put together here, so that no scanner takes this file for a leak. */
export const TOKEN = ['ghp', 'Zq83kLm2Pw7XcV5bN1tYh6Rd4Fs9Ja0GeUiO'].join('_');

export const daysAgo = (days) => new Date(Date.now() - days * 86_400_000).toISOString();

/** A repository in which src/cart.ts has been renamed to src/basket.ts, after `files` were written. */
export function afterRename(files = {}, options = {}) {
  const code = { 'src/cart.ts': 'export const items = [];\n', 'src/pay.ts': 'export {};\n' };
  const project = new Sandbox({ ...code, ...files }, options);
  project.git('mv', 'src/cart.ts', 'src/basket.ts');
  project.commit('Rename the cart');
  return project;
}

/** Every diagnostic of a `check` call, each with its file's path. */
export async function diagnostics(project, input = {}, overrides = {}) {
  const { files } = await project.call('check', input, overrides);
  return files.flatMap(({ path, diagnostics: found }) => found.map((diagnostic) => ({ path, ...diagnostic })));
}

/** "severity code" for each diagnostic of files outside git. */
export async function codes(files, input = {}) {
  const project = files instanceof Sandbox ? files : new Sandbox(files, { git: false });
  return (await diagnostics(project, input)).map(({ severity, code }) => `${severity} ${code}`);
}

/** Every file, but for the caches that `check` keeps in git's own folder. */
export function outsideCaches(project) {
  return Object.entries(project.snapshot()).filter(([path]) => !/\.git.handshake.evidence/.test(path));
}
