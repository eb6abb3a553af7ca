import * as fs from 'node:fs';
import { join } from 'node:path';
import { explain } from '../core/errors';
import { DIMENSION_NAMES } from '../core/profile/dimensions';
import { type Book, LEDGER_FORMAT, readLedger } from '../core/profile/ledger';
import {
  DEFAULT_PROFILE,
  type ParsedProfile,
  parseProfile,
  type Profile,
  PROFILE_FORMAT,
  SETTINGS,
  writeProfile,
} from '../core/profile/profile';
import { encode, UTF8 } from '../core/text/encoding';
import type { Environment } from './environment';
import { moveFile, readSmallFile, readTextFile, replaceFile, type TextFile, uniqueName } from './files';
import { withLock } from './lock';
import { LOCATIONS } from './store/locations';
import { refuseNewer, stateFile } from './store/state';

/** All that the profile needs of a host. It needs no project. */
export interface ProfileHost extends Pick<Environment, 'home' | 'now'> {
  readonly warn: (message: string) => void;
}

interface Opened {
  readonly book: Book;
  readonly file: TextFile | undefined;
  readonly damaged: boolean;
  readonly problems: readonly string[];
}

const LEDGER = LOCATIONS.profileLedger.path;
const IGNORED = '/user_profile.json*';
const OWNER_ONLY = 0o600;

export function profilePath(home: string): string {
  return join(home, LOCATIONS.profile.path);
}

/** The profile and its ledger. Takes no lock and writes nothing, so a damaged file is only reported. */
export function readBook({ home, warn }: ProfileHost): Book {
  const { book, damaged, problems } = open(home);
  if (damaged)
    warn(`${profilePath(home)} is damaged, so the defaults apply.\nRepair it, or run \`handshake profile setup\`.`);
  problems.forEach((problem) => warn(problem));
  return book;
}

/**
 * Lets `work` change the book, and stores what it changed. It is tried first without the lock, which is all that a
 * call that changes nothing costs; so `work` may run twice, and must touch nothing but the book.
 */
export async function updateBook<T>(host: ProfileHost, work: (book: Book) => T, create = false): Promise<T> {
  const { home, warn } = host;
  const trial = open(home);
  trial.problems.forEach((problem) => warn(problem));
  const before = snapshot(trial.book);
  const result = work(trial.book);
  if (snapshot(trial.book) === before && !trial.damaged && (trial.file || !create)) return result;

  try {
    fs.mkdirSync(home, { recursive: true, mode: 0o700 });
    hideFromGit(home);
    return await withLock(join(home, 'profile.lock'), () => {
      const opened = open(home);
      if (opened.damaged) setAside(host);
      const { profile } = opened.book;
      const outcome = work(opened.book);
      store(home, opened, profile, create);
      return outcome;
    });
  } catch (error) {
    throw explain(error, home);
  }
}

function open(home: string): Opened {
  const path = profilePath(home);
  const { file, parsed, damaged } = readProfileFile(path);
  if (parsed) refuseNewer(path, parsed.version, PROFILE_FORMAT);
  const ledger = readLedger(stateFile(home, 'profileLedger').read());
  const given = parsed?.given ?? {};
  const byHand = DIMENSION_NAMES.filter((name) => given[name] !== undefined && given[name] !== ledger.automatic[name]);
  return {
    book: { profile: { ...DEFAULT_PROFILE, ...given }, byHand: new Set(byHand), ledger },
    file: parsed && file,
    damaged,
    problems: (parsed?.problems ?? []).map(
      (problem) => `${path} ${problem}.\nIts default applies until you correct it.`,
    ),
  };
}

function readProfileFile(path: string): { file?: TextFile; parsed?: ParsedProfile; damaged: boolean } {
  try {
    const file = readTextFile(path);
    const parsed = file && parseProfile(file.text);
    return { file, parsed, damaged: file !== undefined && parsed === undefined };
  } catch (error) {
    if (['binary', 'too-large'].includes(explain(error).code)) return { damaged: true };
    throw error;
  }
}

function store(home: string, { book, file }: Opened, before: Profile, create: boolean): void {
  const { profile, byHand, ledger } = book;
  const automatic = DIMENSION_NAMES.filter((name) => !byHand.has(name)).map((name) => [name, profile[name]] as const);
  const state = { ...ledger, version: LEDGER_FORMAT, automatic: Object.fromEntries(automatic) };
  const given = (file && parseProfile(file.text)?.given) ?? {};
  const chosen: ReadonlySet<string> = byHand;
  // A default that was chosen by hand must be in the file too, since that is how it is known to be chosen.
  const changed = SETTINGS.filter(
    (name) => JSON.stringify(profile[name]) !== JSON.stringify(before[name]) || (chosen.has(name) && !(name in given)),
  );
  // The profile goes first: after a crash between the two, a new value only counts as set by hand.
  if (changed.length > 0 || (create && !file)) {
    const text = writeProfile(file?.text, Object.fromEntries(changed.map((name) => [name, profile[name]])));
    const path = file ? fs.realpathSync(profilePath(home)) : profilePath(home);
    replaceFile(path, encodeJson(text, file), OWNER_ONLY);
  }
  stateFile(home, 'profileLedger').write(`${JSON.stringify(state)}\n`);
}

function encodeJson(text: string, file: TextFile | undefined): Buffer {
  const encoding = file?.encoding ?? UTF8;
  if (encoding.name !== 'windows-1252') return encode(text, encoding);
  const escape = (unit: string) =>
    encode(unit, encoding).length === 1 ? unit : `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return encode(text.replace(/[\u0100-\uffff]/g, escape), encoding);
}

function setAside({ home, warn }: ProfileHost): void {
  const aside = `${profilePath(home)}.damaged-${uniqueName()}`;
  moveFile(profilePath(home), aside);
  warn(
    `${profilePath(home)} is damaged, so the defaults apply.\nIt is kept as ${aside}; repair it and run \`handshake profile import\` on it.`,
  );
}

/** A home folder is often a repository of dotfiles, and OBI_HOME may point into a project. */
function hideFromGit(home: string): void {
  const path = join(home, '.gitignore');
  const rules = readSmallFile(path) ?? '';
  if (rules.includes(IGNORED) || /^\*\r?$/m.test(rules)) return;
  fs.appendFileSync(path, `${rules === '' ? '/.gitignore' : ''}\n${IGNORED}\n/${LEDGER}\n`, { mode: OWNER_ONLY });
}

function snapshot({ profile, byHand, ledger }: Book): string {
  return JSON.stringify([profile, [...byHand], ledger]);
}
