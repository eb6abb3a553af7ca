import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { type Amount, readAmount } from '../../core/convention/amount';
import type { Instance } from '../../core/convention/instance';
import { readInstance } from '../../core/convention/read';
import { declaredKind } from '../../core/document/classify';
import type { Document } from '../../core/document/model';
import { parseDocument } from '../../core/document/parse';
import { HandshakeError } from '../../core/errors';
import { shorten } from '../../core/text/words';
import { readTextFile } from '../../io/files';
import type { Context } from '../operation';

/** Where a named file is; without a name, the user's own Instance. Chat has no shell to expand `~`. */
export function instancePath(name: string | undefined, { cwd, home, variables }: Context): string {
  const given = [name, variables.HANDSHAKE_INSTANCE].find((candidate) => candidate?.trim());
  if (given === undefined) return join(home, 'handshake.md');
  return /^~[\\/]/.test(given) ? join(variables.HOME ?? homedir(), given.slice(2)) : resolve(cwd, given);
}

/** Whether the user has an Instance of their own. */
export function hasInstance(context: Context): boolean {
  return existsSync(instancePath(undefined, context));
}

/** Reads an Instance, and warns of the faults that do not stop it. Neither warnings nor errors quote the file. */
export function loadInstance(name: string | undefined, context: Context): Instance {
  const path = instancePath(name, context);
  const shown = name ?? path;
  const file = readTextFile(path, shown);
  if (!file) {
    const remedy =
      path === instancePath(undefined, context)
        ? 'Write your Instance with `handshake new convention`.'
        : 'Check the path.';
    throw new HandshakeError('not-found', { problem: `${shown} does not exist.`, remedy });
  }

  const document = parseDocument(file.text);
  const at = (offset: number) => `${shown}, line ${document.lines.position(offset).line}`;
  const remedy = `Nothing was shared. Correct the file; \`handshake check ${shown}\` lists its faults.`;
  const placeOf = (offset: number) => ({ path, line: document.lines.position(offset).line });
  const broken = document.problems.find(({ code }) => code === 'frontmatter' || code === 'merge-conflict');
  if (broken) {
    const fault = broken.code === 'frontmatter' ? yamlFault(document) : 'it has conflict markers';
    throw new HandshakeError(broken.code, {
      problem: `${at(broken.span.start)}: ${fault}.`,
      remedy,
      place: placeOf(broken.span.start),
    });
  }
  if (declaredKind(document) !== 'convention' && !document.frontmatter?.fields.has('party')) {
    throw new HandshakeError('not-an-instance', {
      problem: `${shown} is not a Convention Instance: it has no frontmatter, between two --- lines, that names a party.`,
      remedy: 'Name another file, or give this one that frontmatter.',
      place: placeOf(0),
    });
  }

  const { instance, problems } = readInstance(document, context.now());
  if (!instance) {
    const { span, summary } = problems.find(({ blocking }) => blocking) ?? {
      span: { start: 0 },
      summary: 'unreadable',
    };
    throw new HandshakeError('schema', {
      problem: `${at(span.start)}: ${summary}`,
      remedy,
      place: placeOf(span.start),
    });
  }
  const faults = problems.filter(({ severity }) => severity !== 'info');
  for (const { span, summary } of faults.slice(0, MOST_WARNINGS)) context.warn(`${at(span.start)}: ${summary}`);
  return instance;
}

export function readOffer(offer: string | undefined): Amount | undefined {
  if (offer === undefined) return undefined;
  const reading = readAmount(offer);
  if (reading.ok) return reading.amount;
  throw new HandshakeError('usage', {
    problem: `The offer "${shorten(offer, 40)}" ${reading.fault}.`,
    remedy: 'Write it with a currency code and no thousands separator, like "1200.50 EUR".',
  });
}

const MOST_WARNINGS = 5;

/** The YAML parser's messages can quote a value. Those about our own limits, which start with "it", cannot. */
function yamlFault({ frontmatter }: Document): string {
  const message = frontmatter?.yaml.ok === false ? frontmatter.yaml.message : '';
  const cause = /^its? /.test(message) ? message : 'look at its indentation, quotes, brackets and repeated keys';
  return `the YAML frontmatter cannot be read (${cause})`;
}
