import { shorten } from '../text/words';

/** The parts of a compaction summary that describe the present, under the names that the clients give them. */
const PRESENT =
  /^(?:current (?:work|state|progress|status)|pending|(?:optional )?next|remaining|task.state|overall.goal|goal|overview|active.constraints)/i;
const SECTION = /^(?:(?:\d+\.|#{1,3}) +\**([^:*\n]{3,40}):?\**:?\s*$|\s*<(\w+)>)/;
const LENGTH = { part: 700, whole: 1800 };

/** What a client's summary says of the present. Its history is left out: the turns have that, and know what is outdated. */
export function presentOf(summary: string): string {
  const text = summary.split(/^Summary:\s*$|<\/analysis>/m).at(-1) ?? '';
  const sections = [{ title: '', body: '' }];
  for (const line of text.split('\n')) {
    const [whole = '', heading, tag] = SECTION.exec(line) ?? [];
    if (heading ?? tag) sections.push({ title: (heading ?? tag ?? '').replaceAll('_', ' '), body: '' });
    const last = sections.at(-1);
    if (last)
      last.body += ` ${line
        .slice(whole.length)
        .replace(/<\/\w+>|\*\*/g, '')
        .trim()}`;
  }
  const present = sections.filter(({ title, body }) => PRESENT.test(title) && body.trim());
  const parts = present.map(({ title, body }) => shorten(`${title}: ${withoutPreamble(body)}`, LENGTH.part));
  return shorten(parts.length > 0 ? parts.join(' ') : withoutPreamble(text), LENGTH.whole);
}

function withoutPreamble(text: string): string {
  return text
    .replace(/^\s*(?:This session is being continued|Another language model started).*\n?/, '')
    .replace(/(?:If you need specific details from before|(?:Please c|C)ontinue the conversation from where)[^]*/, '')
    .replace(/\s+/g, ' ')
    .trim();
}
