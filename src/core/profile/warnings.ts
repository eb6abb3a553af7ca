import { fold } from './speech';
import { topicOf } from './topic';

const WARNING =
  /\b(?:before (?:you (?:start|begin|do|run|continue|proceed)|starting|running|doing|step \d+)|warning|caution|careful|beware|important|irreversibl\w+|(?:cannot|cant) be undone|back(?: \w+)? up|backup|bevor (?:du|sie)|achtung|vorsicht|wichtig|antes de (?:empezar|comenzar|ejecutar)|cuidado|advertencia|importante)\b|⚠/g;

export function isWarning(line: string): boolean {
  return fold(line).search(WARNING) >= 0;
}

/**
 * Gives each step the warnings, of the prose around the steps, that name its number or share a word with it. One that
 * does neither is about them all. A step may be shown days later, in another chat, and must bring its warning along.
 */
export function withWarnings<Step extends { readonly text: string }>(
  steps: readonly Step[],
  prose: string,
): (Step & { warning?: string })[] {
  const warnings = prose
    .split(/\n\s*\n(?!\s*(?:```|~~~))/)
    .filter(isWarning)
    .map((text) => {
      const words = fold(text);
      const numbers = [...words.matchAll(/\b(?:step|schritt|paso) (\d+)/g)].map(([, number]) => Number(number));
      const marks = topicOf(words.replace(WARNING, ' '));
      const named = steps.filter(
        (step, index) => numbers.includes(index + 1) || topicOf(step.text).some((mark) => marks.includes(mark)),
      );
      return { text: text.trim(), about: named.length > 0 ? named : steps };
    });
  return steps.map((step) => {
    const own = warnings.filter(({ about }) => about.includes(step)).map(({ text }) => text);
    return own.length > 0 ? { ...step, warning: own.join('\n\n') } : step;
  });
}
