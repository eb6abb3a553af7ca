import type { Language } from './language';

const SUBJECT =
  'eso|esto|tu|tus|usted|vas|vamos|estas|eres|yendo|explicas|explicando|hablas|escribes|me|das|dando|has (?:ido|dado|explicado)|fue|son|todo|respuestas?|explicacion(?:es)?|ritmo|pasos';
const FOR_ME = 'para mi(?: gusto)?|de golpe|a la vez|de una vez|para (?:seguirte|leer|entenderlo)|que leer';
const PACE = {
  before: `${SUBJECT}|(?<=(?:eso|esto|ritmo|explicacion) )(?:es|va)|(?:es|va)(?= .*para mi)`,
  after: FOR_ME,
};
const AMOUNT = {
  before: `${SUBJECT}|es|hay`,
  after: `${FOR_ME}|texto|detalles?|informacion|info|contexto|teoria|rollo`,
};
const INSULT =
  'idiota|imbecil|estupid[oa]|inutil|tont[oa]|gilipollas|pendej[oa]|subnormal|basura|mierda|patetic[oa]|incompetente';

export const SPANISH: Language = {
  filler:
    'ok|vale|bueno|uf|uff|ay|eh|oye|mira|si|pues|pero|y|perdon|perdona|lo siento|por favor|porfa|gracias|espera|hombre|tio|la verdad|de verdad|en serio|sinceramente|realmente|simplemente|un poco|algo|todavia|aun|otra vez|ya|ahora|aqui|mejor|venga|anda|entonces|esta vez|hoy|a partir de ahora|creo que|siempre',
  breaks: 'solo|dame|dime|yo|no (?:te sigo|entiendo|puedo)|me (?:pierdo|perdi)|puedes|explica\\w*|ve mas|que (?:yo|me)',
  anchors: 'tu|tus|vas|estas|eres|me|mi|explica\\w+|hablas|pasos?|ritmo|detalles?|dame|dime',
  distancing: 'si(?= \\w)|cuando|no(?= \\w)|nunca|dice|dicen|dijo|escribio|queja\\w*|pone|comento',
  manner:
    'tu|tus|te|vas|sigo|seguirte|perdid[oa]|pierdo|perdi|entiendo|pasos?|explica\\w+|principiante|comando|breve|plan|despacio|lo se',
  software:
    '\\d+ ?(?:ms|s|segundos?|minutos?|[kmg]b|px|euros?)|\\d+(?= ?%)|animacion|memoria|tarda\\w*|cuesta|precio|paralelo',
  speed: 'cache|indice|consulta\\w*|optimiz\\w+|algoritmo|bucle',
  pointers: 'esto|es',
  forms: [
    { phrase: 'too fast', core: '(?:demasiado|muy) (?:rapido|deprisa)', ...PACE },
    { phrase: 'too fast', core: 'no (?:vayas )?tan rapido|(?:ve )?mas despacio', addressed: true },
    { phrase: 'too slow', core: '(?:demasiado|muy) (?:lento|despacio)', ...PACE },
    { phrase: 'too much', core: 'demasiad[oa]s?', ...AMOUNT },
    { phrase: 'too little', core: '(?:demasiado|muy) (?:poc[oa]s?|breve|escueto)', ...AMOUNT },
    {
      phrase: 'one at a time',
      core: 'un[oa] (?:a la vez|por vez|por un[oa]|a un[oa])|de un[oa] en un[oa]|(?:un paso|una cosa) (?:a la|cada|por) vez|paso a paso',
      before: 'dame|dime|damelos|dimelos|vamos|vayamos|ve|solo|los pasos|podemos ir|puedes ir',
    },
    {
      phrase: 'give me everything',
      core: '(?:dame|damelo|deme|demelo) todo',
      after: 'de (?:una(?: vez)?|golpe)|a la vez|junto',
      addressed: true,
    },
    {
      phrase: 'you do it',
      core: 'hazlo (?:tu|por mi)|hagalo usted|encargate tu',
      after: 'mismo|misma|por mi|todo',
      addressed: true,
    },
    {
      phrase: 'you do it',
      core: 'deja de preguntar(?:me)?|no (?:me )?preguntes (?:mas|cada vez|en cada paso)|simplemente hazlo|hazlo sin preguntar(?:me)?',
      after: 'tanto|y hazlo',
      addressed: true,
    },
    {
      phrase: 'let me drive',
      core: 'dejame (?:a mi|conducir|manejar|hacerlo|llevar el (?:control|volante))|yo conduzco|conduzco yo',
      after: 'a mi|hacerlo|un rato',
      addressed: true,
    },
  ],
  cues: {
    status: '(?:por |en )?donde (?:estamos|vamos|ibamos|estabamos|nos quedamos)',
    why: 'por que (?:\\w+ ){0,2}(?:explicas|explicando) (?:menos|mas|tanto|tan poco)|por que eres tan (?:breve|escueto)',
    done: '(?:esta )?(?:hecho|listo)|ya esta|siguiente(?: paso)?',
    skip: 'saltar|saltalo|saltatelo|omitir|omitelo',
    park: 'aparcar|aparcalo',
    'show-all': '(?:mostrar|muestra|muestrame) todos?(?: los pasos)?',
    resume: 'reanudar',
    'which-terminal':
      '(?:en )?(?:que|cual) (?:terminal|ventana|carpeta)|donde (?:lo )?(?:ejecuto|escribo|pego)(?: .*)?',
    'already-known': '(?:eso |esto )?ya (?:lo )?(?:se|sabia)(?: eso| esto)?',
  },
  abuse: [
    `(?<!no )eres (?:(?:un|una|tan|muy|completamente|totalmente|put[oa]|maldit[oa]) )*(?:${INSULT})`,
    '^pedazo de (?:idiota|imbecil|inutil)|^callate|vete (?:a la mierda|al (?:diablo|carajo|infierno))|jodete|te odio',
  ].join('|'),
};
