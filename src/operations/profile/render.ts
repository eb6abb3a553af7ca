import { DIMENSION_NAMES } from '../../core/profile/dimensions';
import { type Format, paragraphs, titledList } from '../format';
import type { Shown, Told } from './commands';

export function renderTold({ messages }: Told, format: Format): string {
  return paragraphs(...messages.map((message) => format.text(message)));
}

export function renderWhy(told: Told & { readonly reasons: readonly string[] }, format: Format): string {
  return paragraphs(told.reasons.map((reason) => `- ${format.text(reason)}`).join('\n'), renderTold(told, format));
}

export function renderShown(shown: Shown, format: Format): string {
  const { profile, byHand, session, labels, meanings, path } = shown;
  const dimensions = DIMENSION_NAMES.map((name) => {
    const remarks = [
      meanings[profile[name]],
      byHand.includes(name) && labels.byHand,
      session[name] && `${labels.session}: ${meanings[session[name]]}`,
    ];
    return `${name}: ${profile[name]} (${remarks.filter(Boolean).join('; ')})`;
  });
  const others = [`special: ${format.text(profile.special || 'none')}`, `directives: ${shown.directives}`];
  const phrases = Object.entries(shown.phrases).map(([words, meaning]) => `"${format.text(words)}": ${meaning}`);
  return paragraphs(
    titledList(format, labels.title, [...dimensions, ...others]),
    titledList(format, labels.phrases, phrases),
    titledList(
      format,
      labels.sent,
      shown.sent.map((line) => format.text(line)),
    ),
    format.link(path, path),
  );
}
