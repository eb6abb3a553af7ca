const SIGNS =
  /:\/\/[^\s/]{0,300}@|(?:pass|pwd|secret|token|key)\w{0,20}["'*`]{0,3}[ \t]{0,3}(?:[:=]|is )|bearer |xox|xapp-|-----BEGIN/i;

/** False only when `findSecrets` would find nothing, so a caller in a hurry need not load the scanners. */
export function mayHoldSecret(text: string): boolean {
  return SIGNS.test(text) || (text.match(/[\w+/=-]{20,}/g) ?? []).some((run) => /\d|[a-z]{16}/i.test(run));
}
