import type { AntiPatternName } from '../../core/profile/anti-patterns';
import { review, type Turn } from '../../core/profile/review';
import { type ProfileHost, updateBook } from '../../io/profile';

/** Reviews an assistant's reply at the end of its turn. What it finds corrects the session's next turn. */
export function reviewReply(host: ProfileHost, session: string, turn: Turn): Promise<AntiPatternName[]> {
  const now = host.now();
  return updateBook(host, (book) => review(book, session, turn, now));
}
