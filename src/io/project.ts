import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type Config, CONFIG_PATH, isConfigPath } from '../core/config/model';
import { classify } from '../core/document/classify';
import type { Document } from '../core/document/model';
import { parseDocument } from '../core/document/parse';
import { explain, HandshakeError, quietly } from '../core/errors';
import type { Environment } from './environment';
import { listFolder, readProjectFile, type TextFile } from './files';
import { handshakeNames, locate, type Location } from './location';
import { FALLBACK_FILE, onDisk, privateFolder } from './private';

export interface Project extends Location {
  readonly environment: Environment;
  readonly config: Config;
  /** What is wrong with the config. The faulty keys are then left at their defaults. */
  readonly configError: HandshakeError | undefined;
  /** The crew handshake's path from the root, whether or not it exists yet. */
  readonly file: string;
  /** A preview writes nothing, not even a cache. */
  readonly preview: boolean;
}

export interface Loaded extends TextFile {
  readonly path: string;
  readonly document: Document;
}

/** Finds the project that holds `folder`, and reads its config. Creates nothing. */
export async function openProject(folder: string, environment: Environment, preview = false): Promise<Project> {
  const location = locate(folder, isCrewFile);
  const names = handshakeNames(location.root);
  const isTaken = names.length > 0 || existsSync(onDisk(location.root, FALLBACK_FILE));
  const file = names.find((name) => isCrewFile(location.root, name)) ?? (isTaken ? FALLBACK_FILE : 'HANDSHAKE.md');
  return { ...location, environment, file, preview, ...(await readConfig(location.root)) };
}

/** A Markdown file of the project, parsed; undefined when there is none. Throws when it cannot be read. */
export function loadDocument({ root }: Pick<Location, 'root'>, path: string): Loaded | undefined {
  const file = readProjectFile(root, path);
  return file && { ...file, path, document: parseOnce(file.text) };
}

/** Like `loadDocument`, with the failure as a value. */
export function tryLoadDocument(
  location: Pick<Location, 'root'>,
  path: string,
): { loaded?: Loaded; error?: HandshakeError } {
  try {
    return { loaded: loadDocument(location, path) };
  } catch (error) {
    return { error: explain(error, path) };
  }
}

export function hasHandshake(project: Project): boolean {
  return existsSync(onDisk(project.root, project.file));
}

/** The project's crew handshake, if it exists, and each further member's. */
export function crewFiles(project: Project): string[] {
  const kept = privateFolder(project.root);
  const members = [...new Set([...listFolder(project.root), ...(kept ? listFolder(kept) : [])])].filter(
    (name) => /_handshake\.md$/i.test(name) && isCrewFile(project.root, name),
  );
  return [...(hasHandshake(project) ? [project.file] : []), ...members];
}

/** The file of a further crew member, whether or not it exists yet. */
export function memberFile(project: Project, name: string): string {
  const file = `${fileStem(name)}_HANDSHAKE.md`;
  return listFolder(project.root).find((existing) => existing.toLowerCase() === file.toLowerCase()) ?? file;
}

/** A name as it stands in a file's name: "code reviewer" gives CODE_REVIEWER. */
export function fileStem(name: string): string {
  if (/^[\p{L}\p{N}][\p{L}\p{N} _-]{0,59}$/u.test(name.trim())) return name.trim().replace(/ +/g, '_').toUpperCase();
  throw new HandshakeError('bad-name', {
    problem: `"${name}" cannot be part of a file's name.`,
    remedy: 'Use up to 60 letters, digits, spaces, hyphens and underscores.',
  });
}

export function missingError(path: string): HandshakeError {
  return new HandshakeError('missing', {
    problem: `${path} does not exist in this checkout.`,
    remedy: 'Restore it or switch to a branch that has it, or run `handshake new crew` to start one here.',
  });
}

/** The first problem that keeps a document from being edited, as an error. */
export function structureError(path: string, { problems: [problem] }: Document): HandshakeError | undefined {
  return (
    problem && new HandshakeError(problem.code, { problem: `${path} ${problem.message}.`, remedy: problem.remedy })
  );
}

/** A file that cannot be read counts as the handshake, so that its fault is reported and nothing replaces it. */
export function isCrewFile(root: string, name: string): boolean {
  const text = quietly(() => readProjectFile(root, name))?.text;
  // Parsing would be most of a hook's time, and the files that Handshake writes open with what they are.
  return text === undefined || /^---\r?\nhandshake: crew\r?\n/.test(text) || classify(name, parseOnce(text)) === 'crew';
}

let lastParsed: Document | undefined;

/** One call reads the same handshake several times, and documents never change. */
function parseOnce(text: string): Document {
  if (lastParsed?.text !== text) lastParsed = parseDocument(text);
  return lastParsed;
}

/** The config's path from the root, in the spelling that it was saved under. */
export function configPath(root: string): string {
  return (
    listFolder(join(root, '.handshake'))
      .map((name) => `.handshake/${name}`)
      .find(isConfigPath) ?? CONFIG_PATH
  );
}

async function readConfig(root: string): Promise<Pick<Project, 'config' | 'configError'>> {
  const path = configPath(root);
  try {
    const text = readProjectFile(root, path)?.text;
    if (text === undefined) return { config: {}, configError: undefined };
    const { parseConfig } = await import('../core/config/parse');
    const { config, problems } = parseConfig(text);
    const [first] = problems;
    const problem = first && `${path} has a fault on line ${first.line}: ${first.message}.`;
    const remedy = 'Correct that line; until then its defaults apply.';
    return { config, configError: problem ? new HandshakeError('config', { problem, remedy }) : undefined };
  } catch (error) {
    return { config: {}, configError: explain(error, path) };
  }
}
