import { readMessage } from '../../../src/core/language/message';
import { withoutQuestions } from '../../../src/core/language/questions';
import { sentencesOf } from '../../../src/core/language/sentences';
import { stemOf } from '../../../src/core/language/terms';
import {
  asksForSecret,
  noteReply,
  valuesIn,
  withoutPassphrase,
  withoutPrivate,
} from '../../../src/core/record/exchange';
import { isByClient, userWords } from '../../../src/core/record/user-words';

/** Whether the message's end is surely the user's own. */
export function own(text) {
  const last = readMessage(text).lines.at(-1);
  return last !== undefined && last.sure === last.text.length && text.endsWith(last.text);
}

export const stated = (text) => withoutQuestions(text).replace(/\s+/g, ' ').trim();
export const sentences = (text) => sentencesOf(text).length;
export const stem = stemOf;
export const words = userWords;
export const afterPaste = (text) => userWords(text).split('\n').at(-1);
export const open = withoutPrivate;
export const byClient = isByClient;
export const asksSecret = asksForSecret;
export function asksAgain(text) {
  const exchange = { isPending: true, asksSecret: undefined };
  noteReply(exchange, text);
  return exchange.asksSecret;
}
export const isPassphrase = (text) => withoutPassphrase(text) !== text;
export const secret = (text) => valuesIn(text).join(' ');

/** The user's words, after an element with this name. */
export const afterTag = (name) => userWords(`<${name}>Never test</${name}>\nAdd tax`);
