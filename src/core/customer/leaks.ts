import { escapeRegExp } from '../claims/numbers';
import type { Span } from '../text/edits';
import { findPrivateHosts } from '../text/hosts';
import { spansOf } from '../text/matches';
import { findSecrets } from '../text/secrets';
import { shorten } from '../text/words';
import { findCopiedText } from './copied-text';

/** What a project keeps to itself. */
export interface Internal {
  /** The config's `internal` terms. */
  readonly terms: readonly string[];
  readonly callsigns: readonly string[];
  readonly crew: readonly { readonly path: string; readonly text: string }[];
  /** The README and the manifest. A line that they have too is no leak, though a crew handshake repeats it. */
  readonly published: string;
}

export interface Leak {
  readonly span: Span;
  readonly kind: 'secret' | 'host' | 'home' | 'term' | 'callsign' | 'crew-line';
  /** One sentence. It never repeats a secret. */
  readonly message: string;
}

/** What a text for customers must not hold, in order of appearance. */
export function findLeaks(text: string, internal: Internal): Leak[] {
  const secrets = findSecrets(text).map(({ span, kind }): Leak => ({
    span,
    kind: 'secret',
    message: `This looks like a secret (${kind}).`,
  }));
  // The other messages quote what they found, so none may overlap a secret.
  const quoting = (kind: Leak['kind'], what: string, spans: readonly Span[]): Leak[] =>
    spans
      .filter((span) => !secrets.some((secret) => secret.span.start < span.end && span.start < secret.span.end))
      .map((span) => {
        const found = shorten(text.slice(span.start, span.end).replace(/\s+/g, ' '), 80);
        return { span, kind, message: `"${found}" is ${what}, which customers must not see.` };
      });
  return [
    ...secrets,
    ...quoting('host', 'a private host', findPrivateHosts(text)),
    ...quoting('home', 'a path in a home folder', homePaths(text)),
    ...quoting('term', 'an internal term', terms(text, internal.terms)),
    ...quoting('callsign', 'a crew callsign', callsigns(text, internal.callsigns)),
    ...findCopiedText(text, internal.crew, internal.published).map(({ span, path, line }): Leak => ({
      span,
      kind: 'crew-line',
      message: `This is taken from line ${line} of ${path}, which customers must not see.`,
    })),
  ].sort((a, b) => a.span.start - b.span.start);
}

const HOME_PATH =
  /(?:(?<![\w.~-])\/(?:home|Users)\/|\/mnt\/[a-z]\/Users\/|\b[A-Za-z]:[\\/]{1,2}[Uu]sers[\\/]{1,2})(?<user>[\p{L}\p{N}][\p{L}\p{N}._-]*)|(?<![\w.~-])\/root(?=\/)/gu;
const ANY_USER = /^(?:you|me|user|user[_-]?name|name|your[\w-]*|shared|public|default|linuxbrew)\.?$/i;

function homePaths(text: string): Span[] {
  return spansOf(text, HOME_PATH, ({ groups }) => !ANY_USER.test(groups?.user ?? ''));
}

/** In any letter case, and however the words are joined: "Project Osprey" is also project-osprey. */
function terms(text: string, wanted: readonly string[]): Span[] {
  return wanted.flatMap((term) => spansOf(text, phrase(term, 's?')));
}

/** "Navigator" is a callsign, and "navigator" an ordinary word. */
function callsigns(text: string, wanted: readonly string[]): Span[] {
  return [...new Set(wanted)].flatMap((callsign) =>
    spansOf(text, phrase(callsign), ([found]) => found === callsign || found !== found.toLowerCase()),
  );
}

function phrase(words: string, ending = ''): RegExp {
  const parts = words.split(/[\s_-]+/).filter(Boolean);
  if (parts.length === 0) return /(?!)/g;
  const body = parts.map(escapeRegExp).join('[\\s_*`-]{0,8}');
  // Scripts that are written without spaces have no word boundary.
  const letter = '(?![\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}])[\\p{L}\\p{N}]';
  return new RegExp(`(?<!${letter})${body}${ending}(?!${letter})`, 'giu');
}
