import { fromInline, toCodeSpan, toInline } from '../core/text/inline';
import { dropInvisible } from '../core/text/invisible';
import { flatten } from '../core/text/words';

/** How a host shows a result. Whatever came from a user, a file or a model goes through one of these. */
export interface Format {
  /** One line that stays text. */
  text(value: string): string;
  heading(value: string): string;
  code(value: string): string;
  /** Several lines, shown as they are. */
  block(value: string, language?: string): string;
  /** Headings, list items and paragraphs whose words have been through `toInline`. */
  outline(value: string): string;
  /** `path` is absolute. */
  link(label: string, path: string, line?: number): string;
}

/** For a terminal or a model. */
export const PLAIN: Format = {
  text: flatten,
  heading: flatten,
  code: flatten,
  block: (value) =>
    dropInvisible(value)
      .replace(/\r\n?/g, '\n')
      .replace(/[^\P{Cc}\n\t]/gu, ''),
  outline: (value) => PLAIN.block(value),
  link: flatten,
};

/** For chat and previews. `toUri` gives a file's address in that host. */
export function markdownFormat(toUri: (path: string, line?: number) => string): Format {
  const text = (value: string) => toInline(value).replace(/(?<!\\)\](?=[([])/g, '\\]');
  return {
    text,
    heading: (value) => `**${text(value)}**`,
    code: toCodeSpan,
    block(value, language = '') {
      const fence = '`'.repeat((value.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2) + 1);
      return `${fence}${language}\n${PLAIN.block(value)}\n${fence}`;
    },
    outline: (value) =>
      PLAIN.block(value).replace(/^(#+ |- (?:\[[ x]\] )?)?(.+)$/gm, (_, mark: string | undefined, rest: string) => {
        const words = text(fromInline(rest));
        return mark?.startsWith('#') ? `**${words}**\n` : (mark ?? '') + words;
      }),
    link: (label, path, line) => `[${toInline(label).replace(/[[\]]/g, '\\$&')}](<${toUri(path, line)}>)`,
  };
}

/** Joins the paragraphs that are there. */
export function paragraphs(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}

/** A heading and a list; nothing when the list is empty. The lines must be formatted already. */
export function titledList(format: Format, title: string, lines: readonly string[]): string | undefined {
  return lines.length > 0 ? [format.heading(title), ...lines.map((line) => `- ${line}`)].join('\n') : undefined;
}
