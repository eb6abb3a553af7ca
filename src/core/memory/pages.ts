import type { Act, Turn } from '../record/acts';
import type { Session } from '../record/weave';

/** What the search ranks as one: a turn or a part of a long one, a note, or an item of a handshake. */
export interface Page {
  /** A time, or a day. */
  readonly at: string;
  readonly source: 'journal' | 'archive' | 'handshake' | 'handover';
  readonly parts: readonly Part[];
  readonly by?: string;
  readonly session?: string;
  readonly thread?: string;
  /** What it stands under: a heading, or the start of the request. Its words count, but it is never quoted. */
  readonly heading?: string;
  readonly path?: string;
  readonly line?: number;
}

export interface Part {
  /** Of a session, a key of `SPOKEN`; of the journal, the kind of note. */
  readonly kind?: string;
  readonly text: string;
}

/** What a session's words are worth as an answer. A `reply` ends its turn, and a `remark` was made on the way. */
export const SPOKEN: Readonly<Record<string, number>> = {
  reply: 1,
  remark: 0.95,
  commit: 0.9,
  plan: 0.85,
  command: 0.75,
  summary: 0.75,
  request: 0.7,
};

const LENGTH = { page: 3000, heading: 200, command: 200 };

/** A session's words, and the commands that it ran. What tools printed is left out. */
export function pagesOf({ head, turns }: Session): Page[] {
  const seen = new Set<string>();
  const isNew = ({ text }: Part) => text !== '' && !seen.has(text) && Boolean(seen.add(text));
  return turns.flatMap((turn) => {
    const pages: Part[][] = [];
    let room = 0;
    for (const part of partsOf(turn).flatMap(cut).filter(isNew)) {
      if (part.text.length > room) {
        pages.push([]);
        room = LENGTH.page;
      }
      pages.at(-1)?.push(part);
      room -= part.text.length;
    }
    const { at, thread, request } = turn;
    const origin = { at, source: 'handover', by: head.by, session: head.session, thread } as const;
    return pages.map((parts, index) => ({
      ...origin,
      heading: index > 0 ? request?.text.slice(0, LENGTH.heading) : undefined,
      parts,
    }));
  });
}

function partsOf({ request, acts }: Turn): Part[] {
  const last = acts.findLast(({ kind, subagent }) => !subagent && ['replied', 'ran', 'edited'].includes(kind));
  const parts = acts.flatMap((act) => partOf(act, act === last) ?? []);
  return request ? [{ kind: 'request', text: request.text }, ...parts] : parts;
}

function partOf(act: Act, isLast: boolean): Part | undefined {
  switch (act.kind) {
    case 'replied':
    case 'asked':
      return { kind: isLast ? 'reply' : 'remark', text: act.text };
    case 'planned':
      return { kind: 'plan', text: act.text };
    case 'listed':
      return { kind: 'plan', text: act.steps.map(({ text }) => `- ${text}`).join('\n') };
    case 'compacted':
      return { kind: 'summary', text: act.text };
    case 'refused':
      return { kind: 'request', text: act.text ?? '' };
    case 'ran': {
      if (act.status || act.errors) return undefined;
      const message = act.commits && /-\w*m\s*["'](?:\$\(cat <<\S+\n)?([^]+)/.exec(act.command)?.[1];
      return message
        ? { kind: 'commit', text: message.replace(/^(?:Co-Authored-By:|EOF$)[^]*|["']$/im, '').trim() }
        : { kind: 'command', text: act.command.split('\n', 1).join('').slice(0, LENGTH.command) };
    }
    default:
      return undefined;
  }
}

/** A long text in pieces that end where a paragraph does, outside code. */
function cut({ kind, text }: Part): Part[] {
  const pieces = [''];
  let inCode = false;
  for (const paragraph of text.length > LENGTH.page ? text.split(/(?<=\n\n)/) : [text]) {
    const last = pieces.pop() ?? '';
    const isFull = !inCode && last.length + paragraph.length > LENGTH.page;
    pieces.push(...(isFull ? [last, paragraph] : [last + paragraph]));
    if ((paragraph.match(/^\s*```/gm)?.length ?? 0) % 2 === 1) inCode = !inCode;
  }
  return pieces.map((piece) => ({ kind, text: piece }));
}
