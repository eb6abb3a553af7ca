/** Words that say nothing of what a text is about. */
const COMMON =
  ` a about after again all also an and any are as at be because been before being both but by can cant could did didnt do does
doesnt dont done each even for from get go going good got had has have he her here his how i if im in into is isnt it its ive just
know let lets like ll look make may me might more most much must my need next no not now of off ok okay on once one only or other
our out over please re really same see shall she should since so some still such sure take than thanks that thats the their them
then there these they thing think this those through to too try up us use ve very want was way we well were what when where
whether which while who why will with would yes yet you your
aber auch bitte das dem den der die ein eine fur ich ist kannst mit nicht und wie como con del las los para por puedes que una `.replaceAll(
    '\n',
    ' ',
  );

/** More such words of other languages. A search keeps them, since `eu`, `dos` and `sin` mean something in English. */
const FOREIGN =
  ` alle als auf aus bei dann dass des diese dieser du einen es hier jetzt kann mach mal nach noch nur oder sich sie sind
soll um vom von wenn werden wir wird zu zum zur ahora al cuando de el en esta este esto favor hay la lo mas pero quiero
se si sin su tambien un uno agora ao aos com da dos ela ele em essa esse eu foi isso isto mais na nao nas nos ou pela
pelo pode precisa quando quero sem ser seu sua tambem tem uma vamos voce au aux avec ce ces cette dans est et faut il je
le les maintenant mais ne pas peux plait pour qui sont sur te tu une vous adesso anche che dei della di gli nel nella
puoi questo sono dat een het ik naar niet ook van voor zijn в все для же и из как мне мы на надо не нужно по пожалуиста
с так теперь у что чтобы это я `.replaceAll('\n', ' ');

/** Japanese endings and particles, and the Chinese characters that do their work. */
const GRAMMAR = /[\u3041-\u309f的了是在我你这那个吗吧呢把请帮]+/g;

/** Each word's term, or nothing for a common one. Words repeat, and stemming is most of the time that indexing takes. */
const known = new Map<string, string>();
const MOST_KNOWN = 20_000;

/** The stems of the words that say what a text is about, in their order. An identifier gives each of its words. */
export function termsOf(text: string): string[] {
  return termsAmong(wordsOf(text));
}

/** The terms by which two texts are about the same thing. A search also finds what is spelled in kana alone. */
export function subjectTermsOf(text: string): string[] {
  return termsAmong(wordsOf(text.replace(GRAMMAR, ' ')).filter((word) => !FOREIGN.includes(` ${word} `)));
}

function termsAmong(words: readonly string[]): string[] {
  if (known.size > MOST_KNOWN) known.clear();
  return words.map(termOf).filter(Boolean);
}

function termOf(word: string): string {
  let term = known.get(word);
  if (term === undefined) {
    term = (word.length > 1 || word > '~') && !COMMON.includes(` ${word} `) ? stemOf(word) : '';
    known.set(word, term);
  }
  return term;
}

/** In lower case and without accents. Scripts without spaces give each pair of characters. */
export function wordsOf(text: string): string[] {
  const parted = text.replace(/([a-z\d])(?=[A-Z])|([A-Z])(?=[A-Z][a-z]{2})/g, '$1$2 ').replace(/(?<=\w)['’]/g, '');
  // The patterns for all scripts take milliseconds to compile.
  if (!/[\u00c0-\u1fff\u2c00-\ud7ff\uf900-\uffff]/.test(parted)) return parted.toLowerCase().match(/[a-z\d]+/g) ?? [];
  const pairs = (run: string) =>
    Array.from(run, (_, at) => run.slice(at, at + 2)).slice(0, Math.max(1, run.length - 1));
  return (
    parted
      .normalize('NFKD')
      .replace(/[\u0300-\u036F]/g, '')
      .normalize('NFC')
      .toLowerCase()
      .replace(
        /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]+/gu,
        (run) => ` ${pairs(run).join(' ')} `,
      )
      .match(/[\p{L}\p{N}\p{M}]+/gu) ?? []
  );
}

/** The same for a word's usual English endings. */
export function stemOf(word: string): string {
  return word
    .replace(/(?<=[a-z]{2})ie[sd]$/, 'y')
    .replace(/(?<=[a-z]{3})(?:ings?|ions?|ed|es|e|(?<!s)s)$/, '')
    .replace(/(?<=[a-z]{2})([bdgmnprt])\1$/, '$1');
}
