import { listen } from '../../../src/core/profile/listen';

export function said(text) {
  const { phrases, cues, abusive } = listen(text);
  return abusive ? 'abuse' : (phrases.length > 0 ? phrases : cues).join(', ');
}

export const only = (text) => listen(text).only;
