import { applyEdits, modify, parse, type ParseError } from 'jsonc-parser';
import { isRecord, parseJson } from '../data';
import { flatten, shorten } from '../text/words';
import {
  DEFAULT_STYLE,
  DIMENSION_NAMES,
  DIMENSIONS,
  isDimension,
  type Phrase,
  PHRASE_NAMES,
  pickName,
  type Style,
} from './dimensions';

export const PROFILE_FORMAT = 1;

/** What `user_profile.json` holds. */
export interface Profile extends Style {
  /** The user's own instructions, in free text. */
  readonly special: string;
  /** With "off", nothing made from the profile is sent to a model. */
  readonly directives: 'on' | 'off';
  /** The user's own words for the eight phrases. */
  readonly phrases: Readonly<Record<string, Phrase>>;
}

export type Setting = keyof Profile;

export const DEFAULT_PROFILE: Profile = { ...DEFAULT_STYLE, special: '', directives: 'on', phrases: {} };
export const SETTINGS: readonly Setting[] = [...DIMENSION_NAMES, 'special', 'directives', 'phrases'];

export interface ParsedProfile {
  readonly version: number;
  /** The settings that the file gives a usable value. */
  readonly given: Partial<Profile>;
  /** Each continues the file's name: 'has pacing "fast", which is not one of …'. */
  readonly problems: readonly string[];
  /** Every entry as it was written, unknown ones included. */
  readonly fields: Readonly<Record<string, unknown>>;
}

/** Reads JSON, with comments and trailing commas or not, or `key: value` lines. Undefined when it is neither. */
export function parseProfile(text: string): ParsedProfile | undefined {
  const fields = readJson(text) ?? readJson(unpasted(text)) ?? readLines(text);
  if (!fields) return undefined;
  const entries = Object.entries(isRecord(fields.profile) ? { ...fields.profile, ...fields } : fields);
  const problems: string[] = [];
  const given = entries.flatMap(([key, written]) => {
    const setting = pickName(SETTINGS, key);
    if (!setting || written === null) return [];
    const value = readSetting(setting, written);
    if (value !== undefined) return [[setting, value]];
    problems.push(`has ${setting} ${shorten(JSON.stringify(written), 40)}, which is not ${expected(setting)}`);
    return [];
  });
  const version = Number(entries.find(([key]) => pickName(['version'], key))?.[1] ?? PROFILE_FORMAT);
  return { version, given: Object.fromEntries(given) as Partial<Profile>, problems, fields };
}

/** A setting's value from what a person wrote; undefined when it has no such value. */
export function readSetting(setting: Setting, written: unknown): Profile[Setting] | undefined {
  if (isDimension(setting)) return pickName(DIMENSIONS[setting], written);
  if (setting === 'directives') {
    const word = pickName(['on', 'true', 'yes', 'off', 'false', 'no'], String(written));
    return word && (['on', 'true', 'yes'].includes(word) ? 'on' : 'off');
  }
  if (setting === 'special') {
    const parts: unknown[] = [written].flat();
    if (!parts.every((part) => typeof part === 'string')) return undefined;
    return flatten(parts.join(' ')).replace(/^none$/i, '');
  }
  if (!isRecord(written)) return undefined;
  const phrases = Object.entries(written).map(([words, meaning]) => [words, pickName(PHRASE_NAMES, meaning)] as const);
  return phrases.every(([, phrase]) => phrase) ? (Object.fromEntries(phrases) as Profile['phrases']) : undefined;
}

export function expected(setting: Setting): string {
  if (isDimension(setting)) return `one of ${DIMENSIONS[setting].join(', ')}`;
  return { special: 'text', directives: 'on or off', phrases: 'a map from words to one of the eight phrases' }[setting];
}

/** The file's text with these values. Comments, layout, the spelling of keys and unknown entries stay. */
export function writeProfile(text: string | undefined, values: Partial<Profile>): string {
  const eol = text?.includes('\r\n') ? '\r\n' : '\n';
  const fields = text === undefined ? { version: PROFILE_FORMAT, ...DEFAULT_PROFILE } : parseProfile(text)?.fields;
  let json =
    text !== undefined && readJson(text) ? text : `${JSON.stringify(fields, undefined, 2)}\n`.replaceAll('\n', eol);
  const indent = /^[ \t]+/m.exec(json)?.[0] ?? '  ';
  const formattingOptions = { eol, insertSpaces: !indent.includes('\t'), tabSize: indent.length };
  for (const [setting, value] of Object.entries({ version: PROFILE_FORMAT, ...values })) {
    const key = Object.keys(fields ?? {}).findLast((written) => pickName([setting], written)) ?? setting;
    json = applyEdits(json, modify(json, [key], value, { formattingOptions }));
  }
  return json;
}

const MOST_BRACKETS = 200;

function readJson(text: string): Record<string, unknown> | undefined {
  // The lenient parser and the editor recurse, and no profile has cause to be nested deeply.
  if (text.split(/[[{]/, MOST_BRACKETS + 1).length > MOST_BRACKETS) return undefined;
  const errors: ParseError[] = [];
  const value: unknown = parseJson(text) ?? parse(text, errors, { allowTrailingComma: true });
  return errors.length === 0 && isRecord(value) ? value : undefined;
}

/** Without what copying from a chat or a word processor adds: a fence, odd spaces, curly quotes. */
function unpasted(text: string): string {
  return text
    .replace(/^```\w*/gm, '')
    .replace(/[^\S\r\n]/g, ' ')
    .replace(/[“”]/g, '"');
}

function readLines(text: string): Record<string, unknown> | undefined {
  if (text.trimStart().startsWith('{')) return undefined;
  const entries = text.split(/[\r\n]+/).flatMap((line) => {
    const [, key, value] = /^([\w-]+)\s*:\s*(\S.*)$/.exec(line.trim()) ?? [];
    return key && value ? [[key, value.replace(/^(["'])(.*)\1$/, '$2')] as const] : [];
  });
  return entries.some(([key]) => pickName(SETTINGS, key)) ? Object.fromEntries(entries) : undefined;
}
