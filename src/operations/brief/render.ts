import type { Entry } from '../../core/brief/agenda';
import { ago, dayOf } from '../../core/text/words';
import { onDisk } from '../../io/private';
import { type Format, paragraphs, titledList } from '../format';

export const BRIEF_PARTS = {
  overnight: { title: 'Overnight', empty: 'Nothing new.' },
  status: { title: 'Status', empty: 'Not known.' },
  decisions: { title: 'Decisions', empty: 'None waits for you.' },
  today: { title: 'Today', empty: 'Choose a task, because none is open.' },
  alerts: { title: 'Alerts', empty: 'None.' },
} as const;
export type BriefPart = keyof typeof BRIEF_PARTS;

export function renderBrief(brief: Brief, format: Format): string {
  const span =
    brief.since === null
      ? `going back to ${dayOf(new Date(brief.from))}`
      : `last read ${ago(Date.parse(brief.now) - Date.parse(brief.since))}`;
  return paragraphs(
    `Captain's brief for ${format.text(brief.project)}, ${span}.`,
    ...(Object.keys(BRIEF_PARTS) as BriefPart[]).map((part) =>
      titledList(format, BRIEF_PARTS[part].title, partLines(brief, part, format)),
    ),
  );
}

export function partLines(brief: Brief, part: BriefPart, format: Format): string[] {
  const lines = brief[part].map((entry) => entryLine(entry, brief.root, format));
  return lines.length > 0 ? lines : [BRIEF_PARTS[part].empty];
}

/** An entry that starts with its file's name has the link there; any other has it at the end. */
export function entryLine({ text, path, line }: Entry, root: string, format: Format): string {
  if (path === undefined) return format.text(text);
  const link = (label: string) => format.link(label, onDisk(root, path), line);
  if (text.startsWith(`${path} `)) return `${link(path)} ${format.text(text.slice(path.length))}`;
  return `${format.text(text)} (${link(line ? `${path}:${line}` : path)})`;
}

export interface Brief extends Readonly<Record<BriefPart, readonly Entry[]>> {
  readonly root: string;
  readonly project: string;
  readonly now: string;
  /** When it was last read. */
  readonly since: string | null;
  /** Where Overnight begins: then, or for a first brief some days back. */
  readonly from: string;
  readonly health: number;
  /** The file that holds it; null in a preview, or when it could not be written. */
  readonly path: string | null;
}
