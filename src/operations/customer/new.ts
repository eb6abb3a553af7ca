import { basename, join } from 'node:path';
import { draftCustomer, type Product } from '../../core/customer/draft';
import { findLeaks } from '../../core/customer/leaks';
import { versionDrift } from '../../core/customer/version-drift';
import { isRecord } from '../../core/data';
import type { Document } from '../../core/document/model';
import { parseDocument } from '../../core/document/parse';
import { HandshakeError } from '../../core/errors';
import { readManifest, readmeOf, survey } from '../../core/project/survey';
import { writeHandshake } from '../../core/project/template';
import { shortHash } from '../../core/text/hash';
import { count } from '../../core/text/words';
import { fileStem, type Project } from '../../io/project';
import { topLevel } from '../../io/top-level';
import { createFile, editFile } from '../../io/writer';
import type { Context } from '../operation';
import type { Created } from '../project/new';
import { projectOf } from '../project/open';
import { internalOf, productVersion } from './internal';

/** Writes INSTALL_NAME.md from public material. An existing one is replaced only if it is stale and unedited. */
export async function newCustomer({ name }: { name?: string }, context: Context): Promise<Created> {
  if (!name?.trim())
    throw new HandshakeError('usage', { problem: 'NAME is missing.', remedy: 'Usage: handshake new customer NAME' });
  const file = `INSTALL_${fileStem(name)}.md`;
  const project = await projectOf(context);
  // A fault there could switch the internal terms off.
  if (project.configError) throw project.configError;
  const internal = internalOf(project);
  const product = productOf(project);
  // Only the README and the manifest are read, so nothing can come from a crew handshake.
  const leaksIn = (text: string) => findLeaks(text, { ...internal, crew: [] });
  const { outline, gaps, withheld } = draftCustomer(
    name.trim(),
    product,
    context.now(),
    (text) => leaksIn(text).length > 0,
  );
  const digest = digestOf(parseDocument(writeHandshake(outline)));
  const text = writeHandshake({ ...outline, fields: { ...outline.fields, digest } });
  const [leak] = leaksIn(text);
  if (leak) {
    const remedy = 'Choose another name, or correct the config or the roster; nothing was written.';
    throw new HandshakeError('internal-leak', { problem: leak.message, remedy, refusal: true });
  }

  if (!(await createFile(project, file, text))) await replaceStale(project, file, text);
  const notes = [
    withheld > 0 && `Left out ${count(withheld, 'passage')} of the README or manifest for holding something internal.`,
    gaps.length > 0 && `The README says nothing for ${gaps.join(', ')}: fill that in.`,
    product.version === undefined && 'The project states no version, so this file will never count as stale.',
    `Read it, and run \`handshake check ${file}\` before you ship it.`,
  ];
  return { type: 'customer', path: join(project.root, file), notes: notes.filter((note) => note !== false) };
}

function productOf(project: Project): Product {
  const top = topLevel(project.root);
  const { name, description, issues } = survey(top);
  const { bin, homepage, name: published, private: isPrivate } = readManifest(top);
  const word = (value: unknown) =>
    typeof value === 'string' && /^\w[\w.-]*$|^@[\w.-]+\/[\w.-]+$/.test(value) ? value : undefined;
  const command = word(isRecord(bin) ? Object.keys(bin)[0] : typeof bin === 'string' && basename(String(published)));
  const onNpm = top.names.includes('package.json') && isPrivate !== true && word(published);
  return {
    name,
    description,
    command,
    version: productVersion(project),
    readme: parseDocument(readmeOf(top)),
    install: onNpm ? `npm install ${command ? '--global ' : ''}${onNpm}` : undefined,
    contacts: [
      ...(issues ? [`Report a problem: ${issues}`] : []),
      ...(typeof homepage === 'string' ? [`Website: ${homepage}`] : []),
    ],
  };
}

async function replaceStale(project: Project, file: string, text: string): Promise<void> {
  await editFile(project, file, ({ document }) => {
    const isEdited = document.frontmatter?.fields.get('digest')?.value !== digestOf(document);
    if (!isEdited && versionDrift(document, productVersion(project))) return text;
    throw new HandshakeError('exists', {
      problem: `${file} exists already${isEdited ? ', and has been edited' : ''}.`,
      remedy: 'Bring it up to date by hand, version included, or delete it to start again.',
      refusal: true,
    });
  });
}

/** Of the words alone, so that a formatter or another line end is no edit. */
function digestOf({ text, frontmatter }: Document): string {
  return shortHash(text.slice(frontmatter?.span.end ?? 0).replace(/[\s*_\\-]+/g, ''));
}
