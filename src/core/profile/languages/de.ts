import type { Language } from './language';

const SUBJECT =
  'das|du|sie sind|wir|mir|fur mich|ist|sind|bist|war|warst|waren|wird|geht|gehts|ging|gehst|machst|erklarst|redest|schreibst|gibst|hast|alles|deine?|antwort(?:en)?|erklarung(?:en)?|anleitung|schritte|tempo|es(?= .*(?:mir|mich))';
const FOR_ME = 'fur mich|auf einmal|vor|voran|zum (?:lesen|mitkommen|folgen)|zu lesen';
const PACE = { before: SUBJECT, after: FOR_ME };
const AMOUNT = {
  before: SUBJECT,
  after: `${FOR_ME}|text|details?|infos?|informationen|information|kontext|theorie|hintergrund|gerede`,
};
const INSULT =
  'idiot|vollidiot|trottel|depp|arschloch|versager|dumm\\w*|blod\\w*|nutzlos\\w*|wertlos\\w*|unfahig\\w*|bescheuert\\w*|erbarmlich\\w*|stuck (?:scheisse|mull|dreck)|scheisse$';

export const GERMAN: Language = {
  filler:
    'ok|okay|ach|oh|puh|uff|ah|hm|hmm|hey|he|nein|nee|ne|ja|na|naja|also|aber|und|sorry|bitte|danke|warte|moment|halt|stop|stopp|mann|ehrlich|ehrlich gesagt|echt|wirklich|einfach|viel|etwas|bisschen|ein bisschen|ein wenig|leider|immer|noch|wieder|schon|jetzt|gerade|hier|doch|mal|lieber|gut|dann|ab jetzt|ab sofort|diesmal|heute|irgendwie|deutlich|eindeutig|ich finde|ich glaube|langsam',
  breaks: 'nur (?:den|die|das)|ich|gib mir|sag mir|zeig mir|kannst du|erklar\\w*|mach (?:langsamer|schneller)',
  anchors: 'du|deine?|mir|mich|erklar\\w+|schritte?|tempo|details?',
  distancing:
    'wenn|falls|ob|sobald|nicht|nie|keine?|sagte?n?|gesagt|schreibt|schrieb|meinte?n?|meldet|steht|beschwer\\w+|findet|finden',
  manner:
    'du|deine?|komme?|mitkommen|folgen|verstehe?|verwirrt|uberfordert|schritte?|erklar\\w+|anfanger\\w*|befehl|kurzer|plan|weiss|faden|langsamer',
  software:
    '\\d+ ?(?:ms|s|sekunden?|minuten?|[kmg]b|px|euro)|\\d+(?= ?%)|animation|speicher\\w*|ladezeit|dauert|braucht|kostet|preis|parallel',
  speed: 'cache\\w*|index|abfrage\\w*|optimier\\w+|algorithmus|schleife',
  pointers: 'das',
  forms: [
    { phrase: 'too fast', core: 'zu schnell', ...PACE },
    { phrase: 'too fast', core: 'nicht so schnell|mach (?:mal |bitte |etwas )*langsamer', addressed: true },
    { phrase: 'too slow', core: 'zu langsam', ...PACE },
    { phrase: 'too much', core: 'zu ?viele?|zu ausfuhrlich', ...AMOUNT },
    { phrase: 'too little', core: 'zu ?wenige?|zu knapp', ...AMOUNT },
    {
      phrase: 'one at a time',
      core: '(?:eins|eines|einen|einer|eine|ein schritt|einen schritt) nach de[mr] ander(?:e?n|em)|schritt fur schritt|nur einen schritt',
      before: 'gib|zeig|sag|mir|nur|lass uns|machen wir|mach|die schritte',
      after: 'auf einmal|machen|vorgehen',
    },
    {
      phrase: 'give me everything',
      core: '(?:gib|geben sie) mir (?:\\w+ ){0,2}alles|alles auf einmal(?= bitte)|(?<=bitte )alles auf einmal',
      after: 'auf einmal|am stuck',
      addressed: true,
    },
    {
      phrase: 'you do it',
      core: 'mach(?:e|s)? du|mach (?:es|das) (?:\\w+ )?(?:du|selbst|selber|fur mich)|du machst (?:das|es)|ubernimm du|machen sie das',
      after: 'das|es|fur mich',
      addressed: true,
    },
    {
      phrase: 'you do it',
      core: '(?:hor auf|nicht (?:standig|immer|dauernd|jedes mal)) (?:(?:standig|immer|dauernd) )?(?:zu fragen|nachzufragen|nachfragen|fragen)|frag nicht (?:standig|immer|dauernd|jedes mal)|mach(?:s| es| das)? einfach',
      after: 'nach',
      addressed: true,
    },
    {
      phrase: 'let me drive',
      core: 'lass mich (?:(?:das|es|mal|bitte|lieber|jetzt|selbst|selber) )*(?:machen|ran|fahren|steuern|ans steuer)|ich ubernehme',
      addressed: true,
    },
  ],
  cues: {
    status: 'wo (?:stehen|sind|waren) wir(?: stehen ?geblieben)?',
    why: '(?:warum|wieso) (?:erklarst du(?: \\w+){0,2} (?:weniger|mehr|wenig|viel)|(?:bist|antwortest) du(?: \\w+){0,2} (?:knapp|kurz|ausfuhrlich))',
    done: '(?:ich bin |bin |ist )?(?:fertig|erledigt)|weiter|nachster schritt|hat geklappt',
    skip: '(?:schritt )?uberspringen?|uberspring das',
    park: 'parken',
    'show-all': 'alle (?:an)?zeigen|zeig (?:mir )?alle(?: schritte)?',
    resume: 'fortsetzen',
    'which-terminal':
      '(?:in )?welche[smr]? (?:terminal|shell|fenster|konsole|ordner)|wo (?:soll|muss) ich .*(?:ausfuhren|eingeben)',
    'already-known': '(?:das )?(?:weiss|kenne) ich(?: bereits)?|ich (?:weiss|kenne) das(?: bereits)?',
  },
  abuse: [
    `du (?:bist )?(?:(?:so|ein|eine|echt|wirklich|einfach|total|vollig|verdammter?|zu) )*(?:${INSULT})`,
    'fick dich|verpiss dich|ich hasse dich|halt (?:die (?:fresse|klappe|schnauze)|dein maul)|halts maul',
  ].join('|'),
};
