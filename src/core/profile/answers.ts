import { type Question, readAnswer } from './calibration';
import { isInstruction } from './instructions';
import { listen } from './listen';
import { clausesOf } from './speech';

/** For each question, the words that pick each of its choices. They are matched against a clause, folded. */
const WORDS: Readonly<Record<Question['dimension'], readonly string[]>> = {
  pacing: [
    '(?:one|1|single) (?:\\w+ )?(?:at a time|by one|after another)|step by step|^(?:just )?one(?: step)?$|slowly|schritt fur schritt|nach dem anderen|einzeln|paso a paso|uno (?:a la vez|por uno)',
    'a few|a couple|several|two or three|2 or 3|2-3|(?:two|three|2|3) (?:steps|at)|batch\\w*|chunks|ein paar|zwei oder drei|dos o tres|unos pocos',
    'all(?: \\w+){0,2} at once|everything|(?:whole|full|entire) (?:plan|list|thing)|up ?front|all (?:of it|the steps)|it all|alles|ganzen plan|todo',
  ],
  depth: [
    'action first|(?:just|only) the (?:command|code|answer|action|fix)s?|minimal|terse|as little|(?:keep it|be|very) short|^(?:short|none|less)|if i ask|nur den befehl|knapp|solo el comando|lo minimo',
    'brief\\w*|(?:some|a bit of|little|quick|short) (?:context|explanation|background)|a (?:little|bit)$|medium|in between|middle|etwas kontext|kurzer kontext|breve|un poco',
    'full\\w*|in (?:detail|depth)|detailed|thorough\\w*|a lot|lots|everything|as much|ausfuhrlich\\w*|detall\\w+|completa',
  ],
  errors: [
    'just (?:fix|correct)(?: it| them| and|$)|^(?:fix|correct) (?:it|them)|silent\\w*|quietly|move on|einfach korrigieren|solo corrig\\w+',
    '(?:say|tell me|mention|note) what (?:was|went) wrong|acknowledge\\w*|let me know|admit|own up|^tell me(?: first)?$|^(?:say so|mention it)|was falsch war|que estaba mal',
    'why(?: it (?:went|was) wrong| it happened|$)|root cause|^explain(?: it)?$|understand|warum|por que',
  ],
};
const PLACES = ['a|1|first|erste|primera', 'b|2|second|zweite|segunda', 'c|3|third|last|dritte|letzte|tercera|ultima'];
const AROUND_PLACE =
  '(?:the|option|answer|choice|number|one|please|i|ill|id|take|pick|choose|prefer|go with|like|think|guess|thanks|ok|die|bitte|la|por favor)';
const NEGATED = /\b(?:not|no need|dont|never|without|nicht|kein\w*|sin)\b/;
/** Commands that can be an answer: "give me the whole plan", but not "add everything to git". */
const ABOUT_MANNER =
  /^(?:just |please )*(?:give|go|take|tell|do|send|move on|fix (?:it|them|and)|note what|einfach korrigieren)\b/;
const ASKS_FOR_WORK = /^(?:please )?(?:explain|show|help|describe|summari[sz]e|refactor|debug|can you|could you)\b/;
/** In words. Anything longer is a request, whatever words it holds. */
const LONGEST = { answer: 20, unclear: 8 };

/**
 * What a message means while one of the calibration's questions is open: a choice, counted from 0; a wish to skip the
 * questions; an answer that picks no single choice; or a request about something else.
 */
export function understandAnswer(question: Question, typed: string): number | 'skip' | 'unclear' | 'request' {
  const exact = readAnswer(question, typed);
  if (exact !== undefined) return exact;
  const { only } = listen(typed);
  if (only === 'skip') return 'skip';
  const length = typed.trim().split(/\s+/).length;
  if (length > LONGEST.answer || /[`\n]|\w[./]\w/.test(typed.trim())) return 'request';

  const clauses = clausesOf(typed);
  const whole = clauses.map(({ text }) => text).join(' ');
  const place = PLACES.findIndex((words) =>
    new RegExp(`^(?:${AROUND_PLACE} )*(?:${words})(?: ${AROUND_PLACE})*$`).test(whole),
  );
  if (place >= 0) return place;
  const isAsked = typed.includes('?') || /^(?:what|how|why|where|who|which)\b/.test(whole);
  if (isAsked || (isInstruction(typed) && !ABOUT_MANNER.test(whole))) return 'request';

  const wanted = clauses.filter(({ text }) => !NEGATED.test(text));
  const picked = WORDS[question.dimension].flatMap((words, index) =>
    wanted.some(({ text }) => new RegExp(`\\b(?:${words})\\b`).test(text)) ? [index] : [],
  );
  // After a mistake, each choice includes those before it: "tell me why, then fix it".
  const [choice, another] = question.dimension === 'errors' ? picked.slice(-1) : picked;
  if (choice !== undefined) return another === undefined ? choice : 'unclear';
  return length > LONGEST.unclear || only === 'status' || isInstruction(typed) || ASKS_FOR_WORK.test(whole)
    ? 'request'
    : 'unclear';
}
