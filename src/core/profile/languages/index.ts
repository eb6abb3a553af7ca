import { GERMAN } from './de';
import { ENGLISH } from './en';
import { SPANISH } from './es';

/** In the order of hints.json. After changing a pattern, run `npm run generate`. */
export const LANGUAGES = [ENGLISH, GERMAN, SPANISH];
