import { termsOf } from '../language/terms';
import { fold } from './speech';

/** Words of a message that is still about the step in hand, though it shares no word with it. */
const REFERS_BACK =
  /\b(?:it|that|this|these|those|there|step|command|error|fail\w*|wrong|stuck|instead|output|says|got|getting|doesnt|didnt|wont|cant|not|mean|again|why|terminal|denied|das|es|schritt|befehl|fehler|nicht|warum|eso|esto|paso|comando|falla|no)\b/;
/** Somebody who is carrying out a step asks what to do, and need not use its words: "where do I find my password?" */
const ASKS_FOR_HELP =
  /^(?:(?:ok|and|but|so|wait|hm+),? )*(?:(?:(?:where|when|which|what)(?: \w+){0,2} )?(?:do|should|must|can|will) (?:i|we)|how long|what (?:if|about)|(?:muss|soll|kann) ich|wo finde ich|wie lange|tengo que|debo|puedo|donde encuentro|cuanto tarda)\b/;
const ANNOUNCED =
  /\b(?:by the way|btw|unrelated|(?:different|another|new|other|separate) (?:question|topic|subject|thing)|change of (?:subject|topic|plan)|something else|never ?mind|forget (?:it|that|about)|on another note|ubrigens|andere frage|anderes thema|por cierto|otra (?:cosa|pregunta)|cambiando de tema)\b/;

/** So few that many words share each mark: a topic can be compared, but its words cannot be read back. */
const MARKS = 4096;

export function topicOf(text: string): number[] {
  return [
    ...new Set(
      termsOf(text)
        .filter(({ length }) => length > 2)
        .map((stem) => fingerprint(stem) % MARKS),
    ),
  ]
    .slice(0, 80)
    .sort((a, b) => a - b);
}

/** Whether a message leaves a topic. In doubt it does not, since that keeps the open step where it is. */
export function changesSubject(message: string, topic: readonly number[]): boolean {
  const text = fold(message.slice(0, 2000));
  if (ANNOUNCED.test(text)) return true;
  if (ASKS_FOR_HELP.test(text.replace('¿', '').trim())) return false;
  if (text.trim().includes('\n') || REFERS_BACK.test(text.replace(/\b(?:is it|this (?:project|repo\w*|app))\b/g, '')))
    return false;
  const marks = topicOf(text);
  return text.trim().split(/\s+/).length >= 4 && marks.length >= 2 && !marks.some((mark) => topic.includes(mark));
}

export function fingerprint(text: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return hash >>> 8;
}
