import { appendToSection, insertSection, isGenerated, removeItem } from '../document/lists';
import type { Document, Item } from '../document/model';
import { applyEdits } from '../text/edits';
import { toInline } from '../text/inline';
import { ruleId } from './guard';

/** The items under a handshake's Rules. */
export function ruleItems(document: Document): Item[] {
  return document.items.filter(
    ({ section, parent, text, span }) =>
      section?.role === 'rules' && !section.list && !parent && text !== '' && !isGenerated(document, span),
  );
}

/** The handshake's text with a rule at the end of its Rules, unless it is there. */
export function withRule(document: Document, text: string): string {
  if (ruleItems(document).some((item) => ruleId(item.text) === ruleId(text))) return document.text;
  const sections = document.sections.filter(
    ({ named, role, list }) => named.role === 'rules' && role === 'rules' && !list,
  );
  // Under "Don't" or "Definition of done" a sentence would mean something else.
  const section =
    sections.find(({ title }) => /rule|boundar|regeln|reglas|règles|regras/i.test(title)) ??
    sections.find(({ title }) => !/do ?n|not/i.test(title));
  const line = toInline(text);
  return applyEdits(document.text, [
    section ? appendToSection(document, section, [line]) : insertSection(document, 'rules', [`- ${line}`]),
  ]);
}

export function withoutRule(document: Document, id: string): string {
  const item = ruleItems(document).find(({ text }) => ruleId(text) === id);
  return item ? applyEdits(document.text, [removeItem(document, item)]) : document.text;
}
