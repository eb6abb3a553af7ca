import { applyEdits, type Span } from './edits';
import { matchesIn } from './matches';

/** Drops the characters that a screen does not show, and keeps those that an emoji or a script needs. */
export function dropInvisible(text: string): string {
  if (!MAYBE_INVISIBLE.test(text)) return text;
  return applyEdits(
    text,
    findInvisible(text).map((span) => ({ span, text: '' })),
  );
}

/** The runs of invisible characters that nothing around them explains. */
export function findInvisible(text: string): Span[] {
  if (!MAYBE_INVISIBLE.test(text)) return [];
  return matchesIn(text, /[\p{Default_Ignorable_Code_Point}\uFFF9-\uFFFB]+/gu).flatMap(({ index, 0: run }) => {
    const end = index + run.length;
    const [before, after] = [text.slice(Math.max(0, index - 4), index), text.slice(end, end + 2)];
    const kept = needed().map((use) => {
      const fits = (use.before?.test(before) ?? true) && (use.after?.test(after) ?? true);
      const isNear = use.near?.test(text.slice(Math.max(0, index - NEAR), end + NEAR)) ?? true;
      return fits && isNear ? (use.run.exec(run)?.[0].length ?? 0) : 0;
    });
    const start = index + Math.max(...kept);
    return start < end ? [{ start, end }] : [];
  });
}

// By UTF-16 unit and without Unicode properties, so that ordinary text costs the per-prompt hook nothing.
const MAYBE_INVISIBLE =
  /[\u00AD\u061C\u115F\u1160\u200B-\u200F\u202A-\u202E\u2060-\u206F\u3164\uFEFF\uFFA0\uFFF0-\uFFFB\uD82F\uD834\uDB40-\uDB43]|[\u034F\u17B4-\u17B5\u180B-\u180F\uFE00-\uFE0F]/;

interface Use {
  /** The start of the run that is kept. Whatever follows it could carry a message, and goes. */
  readonly run: RegExp;
  readonly before?: RegExp;
  readonly after?: RegExp;
  readonly near?: RegExp;
}

const NEAR = 40;

/** A function, since a pattern with Unicode properties is costly even to create. */
const needed = (): readonly Use[] => [
  // The flags of England, Scotland and Wales are the only standard uses of tag characters.
  {
    run: /^\u{E0067}\u{E0062}(?:\u{E0065}\u{E006E}\u{E0067}|\u{E0073}\u{E0063}\u{E0074}|\u{E0077}\u{E006C}\u{E0073})\u{E007F}/u,
    before: /\u{1F3F4}$/u,
  },
  // Joined emoji, an emoji's colour or text form, and a keycap.
  { run: /^\uFE0F?\u200D/, before: /[\p{ExtPict}\p{EMod}]$/u, after: /^\p{ExtPict}/u },
  { run: /^[\uFE0E-\uFE0F]/, before: /[\p{ExtPict}\p{So}]$/u },
  { run: /^\uFE0F/, before: /[\d#*]$/, after: /^\u20E3/ },
  // Joiners are part of the spelling in Arabic, Persian and the scripts of South and Southeast Asia.
  { run: /^[\u200C-\u200D]/, near: /[\u0600-\u109F\u1780-\u18AF\uFB50-\uFDFF\uFE70-\uFEFC]/ },
  // Thai, Lao, Burmese and Khmer mark the end of a word with a zero-width space.
  { run: /^\u200B/, before: /[\u0E00-\u0EFF\u1000-\u109F\u1780-\u17FF]$/ },
  // A mark of direction places punctuation in right-to-left text. Unlike an override, it cannot turn words around.
  { run: /^[\u061C\u200E\u200F]/, near: /[\u05D0-\u05F4\u0620-\u08FF\uFB1D-\uFDFF\uFE70-\uFEFC]/ },
  // The variant of an ideograph, of a mathematical sign or of a Burmese or Mongolian letter.
  { run: /^[\uFE00-\uFE02\u{E0100}-\u{E011F}]/u, before: /[\p{Ideographic}\u2200-\u22FF\u2A00-\u2AFF\u1000-\u109F]$/u },
  { run: /^[\u180B-\u180F]/, before: /[\u1820-\u18AA]$/ },
  // Hebrew vowel points and Hangul syllables that lack a part.
  { run: /^\u034F/, before: /[\u0591-\u05F4]$/ },
  { run: /^[\u115F\u1160]/, near: /[\u1100-\u115E\u1161-\u11FF]/ },
];
