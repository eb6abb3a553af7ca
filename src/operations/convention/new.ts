import { existsSync, mkdirSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { namesOf, type Role, ROLES } from '../../core/convention/catalogue';
import { isBlank } from '../../core/convention/fields';
import { scrubText } from '../../core/convention/leaks';
import { newInstance, type NewParty } from '../../core/convention/template';
import { errorCode, explain, HandshakeError } from '../../core/errors';
import { flatten } from '../../core/text/words';
import { listFolder, uniqueName, writeDurably } from '../../io/files';
import { git } from '../../io/git';
import { openProject } from '../../io/project';
import type { Context } from '../operation';
import type { Created } from '../project/new';
import { instancePath } from './load';

interface Wanted {
  readonly name?: string;
  readonly role?: Role;
  readonly id?: string;
  readonly represents?: string;
}

export async function newConvention(given: Wanted, context: Context): Promise<Created> {
  const input = withRoleFromName(given);
  const named = instancePath(input.name, context);
  const isFolder = /[\\/]$/.test(input.name ?? '') || statSync(named, { throwIfNoEntry: false })?.isDirectory();
  const path = isFolder ? join(named, 'handshake.md') : named;
  if (existsSync(path)) throw taken(path);

  const { party, notes } = await chooseParty(input, context);
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    // Created exclusively, so the file system itself says whether HANDSHAKE.md and handshake.md are one name.
    writeDurably(path, newInstance(party, context.now()), 0o600);
  } catch (error) {
    throw errorCode(error) === 'EEXIST' && existsSync(path) ? taken(path) : explain(error, path);
  }
  const next = 'Set your goal and mandate in it, then see what would leave with `handshake convention project`.';
  return { type: 'convention', path, notes: [...notes, ...(await exposure(path, context)), next] };
}

/** `new convention agent` means the role. Read as a path, it would put a private file named "agent" in the project. */
function withRoleFromName(input: Wanted): Wanted {
  const role = namesOf(ROLES).find((name) => name === input.name);
  return role && (input.role ?? role) === role ? { ...input, role, name: undefined } : input;
}

async function chooseParty(input: Wanted, context: Context): Promise<{ party: NewParty; notes: string[] }> {
  const notes: string[] = [];
  const choices = namesOf(ROLES).map((role) => `${role}: ${ROLES[role]}`);
  const answer = input.role ?? (await context.ask?.('In which role do you act?', choices));
  const chosen = namesOf(ROLES).find((role) => answer?.startsWith(role));
  const role = chosen ?? (input.represents === undefined ? 'private' : 'agent');
  if (!chosen && role === 'private') notes.push('Its role is private, which reveals least; --role sets another.');
  if (role !== 'agent' && input.represents !== undefined)
    notes.push('Only an agent represents a party, so that is left out.');

  const valueOf = async (
    field: 'id' | 'represents',
    given: string | undefined,
    guess: () => Promise<string> | string,
  ) => {
    if (given !== undefined && !isBlank(given)) return checked(field, given);
    const guessed = scrubText(await guess());
    notes.push(`party.${field} is "${guessed}"; change it if the other side should hear something else.`);
    return guessed;
  };
  if (role !== 'agent') return { party: { role, id: await valueOf('id', input.id, () => userName(context)) }, notes };
  const principal = input.represents ?? (await context.ask?.('Whom does the agent represent?'));
  const represents = await valueOf('represents', principal, () => userName(context));
  return { party: { role, id: await valueOf('id', input.id, () => handle('agent')), represents }, notes };
}

function checked(field: string, given: string): string {
  const text = flatten(given);
  if (scrubText(text) === text) return text;
  throw new HandshakeError('usage', {
    problem: `party.${field} would hold a secret or a private host, which must not be in an Instance.`,
    remedy: 'Use a public URL, a handle or a name.',
  });
}

async function userName(context: Context): Promise<string> {
  const name = flatten((await git(await openProject(context.cwd, context, true), ['config', 'user.name'])) ?? '');
  return isBlank(name) ? handle('party') : name;
}

function handle(prefix: string): string {
  return `${prefix}-${uniqueName().slice(-6)}`;
}

/** The ways in which the new file could reach others. */
async function exposure(path: string, context: Context): Promise<string[]> {
  const project = await openProject(dirname(path), context, true);
  const ignored = await git(project, ['check-ignore', '--', path], { accept: [1] });
  const twin = namesake(path);
  return [
    project.repository && !ignored && 'An Instance is private, and git would track this file. Add it to .gitignore.',
    twin && `${twin} is beside it, and on macOS and Windows the two are one name. Move the Instance elsewhere.`,
  ].filter((note) => typeof note === 'string');
}

/** A file beside `path` whose name differs only in letter case. */
function namesake(path: string): string | undefined {
  const name = basename(path);
  return listFolder(dirname(path)).find((other) => other !== name && other.toLowerCase() === name.toLowerCase());
}

function taken(path: string): HandshakeError {
  const twin = listFolder(dirname(path)).includes(basename(path)) ? undefined : namesake(path);
  return new HandshakeError('exists', {
    problem: twin
      ? `${path} is the same file as ${twin}, since this file system ignores case.`
      : `${path} exists already.`,
    remedy: 'Nothing was changed. Edit that file, or give another path.',
    refusal: true,
  });
}
