import { explainStyle, UNTRANSLATED } from '../../core/profile/explain';
import { hear, type Heard } from '../../core/profile/hearing';
import { sessionOf } from '../../core/profile/ledger';
import { listen, type Said } from '../../core/profile/listen';
import { type ProfileHost, updateBook } from '../../io/profile';

/** Takes one message of the user's. It runs in the hook on every prompt, so it must import nothing heavy. */
export function hearPrompt(host: ProfileHost, session: string, prompt: string): Promise<Heard> {
  const now = host.now();
  let said: Said | undefined;
  return updateBook(host, (book) => {
    said ??= listen(prompt, book.profile.phrases);
    const heard = hear(book, session, { text: prompt, said }, now);
    if (!heard.cues.includes('why') || book.profile.directives === 'off') return heard;
    const reasons = explainStyle(book, sessionOf(book.ledger, session, now), now, UNTRANSLATED).slice(0, 3);
    if (reasons.length === 0) return heard;
    const answer = `Tell the user this record of why your style changed, and that \`handshake profile undo\` takes the last change back: ${reasons.join(' ')}`;
    return { ...heard, lines: [...heard.lines, answer] };
  });
}
