/** False only when `findSecrets` would find nothing, so a caller in a hurry need not load the scanners. */
export function mayHoldSecret(text: string): boolean {
  return /[\w+/=-]{20}|:\/\/[^\s/]{0,300}@|pass|pwd|secret|token|key|bearer|xox|xapp-/i.test(text);
}
