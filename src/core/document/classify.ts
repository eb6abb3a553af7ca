import { normalise } from './headings';
import { type Document, type DocumentKind, HANDSHAKE_TYPES, type HandshakeType } from './model';

/** The name of a file that an assistant loads by itself. */
export const INSTRUCTIONS =
  /(?:^|\/)(?:(?:agents?|claude|gemini)(?:\.local|\.override)?|copilot-instructions|.+\.instructions)\.md$/i;
/** The name of a folder in which each file is context. */
export const BANK = /^\.?(?:memory[-_]?bank|cline_docs|handoffs?)$/i;
const HANDOFF =
  /^(?:(?:.*[_. -])?hand[_-]?(?:off|over)(?:[_. -]v?\d.*)?|(?:[\d_.-]+|session[_. -])?hand-?(?:off|over)[_. -].*|activecontext)\.md$/i;

/** What a file is. Its name only makes it a candidate: frontmatter decides, then headings. */
export function classify(path: string, document: Document): DocumentKind {
  const declared = declaredKind(document);
  if (declared) return declared;
  const kind = kindByName(path);
  // An Instance that was pasted without its frontmatter fences is still meant as one.
  if (kind === 'crew' && /^convention:\s*["']?ai-handshake/im.test(document.text.slice(0, 200))) return 'convention';
  if (kind === 'crew') return readsAsCrew(document) ? 'crew' : 'other';
  if (kind === 'customer')
    return hasOwnHeadings('customer', document) && /welcome/i.test(document.text) ? kind : 'other';
  return kind === 'other' && assistantFileKind(path) ? 'context' : kind;
}

/** What a file of this name would be; `other` needs no reading unless its frontmatter says more. */
export function kindByName(path: string): DocumentKind {
  const posix = path.replaceAll('\\', '/');
  const name = posix.slice(posix.lastIndexOf('/') + 1);
  if (/^(?:.+[_.-])?handshake\.md$/i.test(name)) return 'crew';
  if (/^captain_brief\.md$/i.test(name)) return 'captain';
  if (/^continuation\.md$/i.test(name)) return 'continuation';
  if (/^install_.+\.md$/i.test(name)) return 'customer';
  // A manual may well have a page about agents or about Gemini.
  if (
    /(?:^|\/)(?:docs?|documentation|content|website|site|pages|guides?|wiki)\/(?:.*\/)?(?:[aA]gents?|[cC]laude|[gG]emini|[hH]and-?offs?)\.md$/.test(
      posix,
    )
  )
    return 'other';
  const isBanked = /\.md$/i.test(name) && posix.split('/').some((folder) => BANK.test(folder));
  return INSTRUCTIONS.test(name) || HANDOFF.test(name) || isBanked ? 'context' : 'other';
}

/** Whether a file is read for the word "handoff" in its path alone, as a memory bank or an AGENTS.md is not. */
export function isHandoff(path: string): boolean {
  return kindByName(path) === 'context' && kindByName(path.replace(/hand/gi, '')) !== 'context';
}

/**
 * The other files that assistants load. Rules hold for this project. A guide (a skill, subagent, command or prompt) is
 * often copied from elsewhere, and may be about any project.
 */
export function assistantFileKind(path: string): 'rules' | 'guide' | undefined {
  const posix = path.replaceAll('\\', '/');
  if (
    /(?:^|\/)(?:\.(?:claude|cursor|windsurf|roo|agents?)\/rules\/.+\.mdc?|\.clinerules(?:\/.+\.md)?|\.(?:cursor|windsurf)rules)$/.test(
      posix,
    )
  )
    return 'rules';
  return /(?:^|\/)(?:SKILL\.md|skills\/[^/]+\/AGENTS\.md|\.(?:claude|cursor|codex|gemini|opencode|github)\/(?:agents?|commands?|prompts|chatmodes)\/.+\.md)$/.test(
    posix,
  )
    ? 'guide'
    : undefined;
}

/** Whether a context file is filed as a record of the past: in an archive, or under its date in a journal. */
export function isFiledAsRecord(path: string): boolean {
  return /(?:^|\/)(?:[._]?archived?s?\/.+|(?:journal|diary|history|logs?|sessions)\/[^/]*\d{4}[-_.]?\d\d[^/]*)$/i.test(
    path,
  );
}

/** The kind that the frontmatter states. It is read from the raw lines too, so broken YAML does not hide it. */
export function declaredKind({ frontmatter, text }: Document): HandshakeType | 'convention' | undefined {
  if (!frontmatter) return undefined;
  const body = text.slice(frontmatter.body.start, frontmatter.body.end);
  const field = (name: string) => {
    const value = frontmatter.fields.get(name)?.value;
    const raw = new RegExp(`^${name}\\s*:[^\\S\\r\\n]*["']?([\\w-]*)`, 'im').exec(body)?.[1];
    return (typeof value === 'string' ? value : raw)?.trim().toLowerCase();
  };
  const has = (name: string) => frontmatter.fields.has(name) || field(name) !== undefined;
  if (/handshake/.test(field('convention') ?? '') || (has('party') && (has('criteria') || has('convention'))))
    return 'convention';
  if (has('convention_version') && (has('party') || has('criteria'))) return 'convention';
  const stated = ['handshake', 'handshake_type', 'type', 'kind'].map((name) =>
    field(name)?.replace(/[ _-]handshake$/, ''),
  );
  return HANDSHAKE_TYPES.find((type) => stated.includes(type));
}

/** Each type's own headings, in the order of the six universal sections that they stand for. */
export const OWN_HEADINGS: Record<HandshakeType, readonly (readonly string[])[]> = {
  crew: [['Identity'], ['State'], ['Tools'], ['Rules'], ['Context'], ['Crew']],
  captain: [[], ['Status', 'Alerts'], [], ['Decisions'], ['Overnight', 'Today'], []],
  customer: [['Welcome'], ['Verify'], ['Install', 'Use'], [], [], ['Support']],
  dock: [['Role', 'Environment'], [], ['Lattice', 'Tools'], ['Rules', 'Profile'], [], []],
  continuation: [[], ['In flight'], [], ['Critical context'], ['Last session', 'Parking lot', 'Next'], []],
};

/** Whether more than half of a type's own headings are there. */
export function hasOwnHeadings(type: HandshakeType, document: Document): boolean {
  const titles = document.sections.map(({ title }) =>
    normalise(title).replace(/^current |^contacts and | and .*$/g, ''),
  );
  const own = OWN_HEADINGS[type].flat();
  return own.filter((title) => titles.includes(normalise(title))).length > own.length / 2;
}

const PROTOCOL_WORDS =
  /\b(?:tls|ssl|tcp|udp|quic|rfc ?\d+|ciphers?|nonces?|client ?hello|server ?hello|packets?|peers?|key exchange|public keys?|diffie|initiator|responder|payloads?|syn|ack|bytes|relay|encrypted|sockets?|websockets?|certificates?)\b/gi;
const SESSION_WORDS =
  /\b(?:assistants?|language model|llm|claude|copilot|codex|gemini|chatgpt|ai (?:agents?|sessions?|crew)|(?:next|last) session|hand-?off|last updated)\b/i;

function readsAsCrew(document: Document): boolean {
  if (document.generated.length > 0) return true;
  const known = document.sections.map(({ named }) => named).filter(({ role, list }) => role ?? list);
  const strong = new Set(known.filter(({ weak }) => !weak).map(({ role, list }) => role ?? list));
  const head = document.text.slice(0, 20_000);
  const protocolWords = new Set(head.toLowerCase().match(PROTOCOL_WORDS)).size;
  const speaksOfSessions = SESSION_WORDS.test(head);
  if (strong.size >= 3 || strong.has('inflight') || strong.has('parked')) return true;
  if (protocolWords >= 3 || (protocolWords > 0 && strong.size === 0)) return strong.size > 0 && speaksOfSessions;
  const isBare = document.blocks.length === 0 || document.frontmatter?.fields.has('updated') === true;
  const isBroken = document.problems.some(({ code }) => code === 'frontmatter' || code === 'merge-conflict');
  return isBare || isBroken || known.length > 0 || speaksOfSessions || document.items.some(({ checkbox }) => checkbox);
}
