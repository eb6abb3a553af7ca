import { lastSaid, mentionsOf, type Said } from '../../core/rules/said';
import type { Part } from '../../core/session/budget';
import { dropHidden } from '../../core/text/hidden';
import { toInline } from '../../core/text/inline';
import { countTokens } from '../../core/text/tokens';
import { dayOf } from '../../core/text/words';
import type { Project } from '../../io/project';
import { rulesOf } from './list';
import { saidBeside } from './said';

/** The share of a boot's budget that said sentences may take. */
const SAID_SHARE = 0.15;

/** What a boot adds to the handshake's Rules: the rules that are kept elsewhere, and what the user has said. */
export function ruleParts(project: Project, budgetTokens: number): Part[] {
  const rules = rulesOf(project);
  const others = (personal: boolean) =>
    rules
      .filter((rule) => rule.line === undefined && rule.personal === personal)
      .map(({ text }) => ({ text: `- ${toInline(personal ? text : dropHidden(text))}` }));
  let room = budgetTokens * SAID_SHARE;
  const said = saidBeside(rules, project, project.environment.now())
    .map((each) => ({ text: saidLine(each) }))
    .filter(({ text }) => countTokens(text) <= room && (room -= countTokens(text)) >= 0);
  return [
    { title: "The user's further rules", tier: 1, units: others(true), source: 'handshake rule list' },
    { title: "Guards in the repository's config", tier: 1, units: others(false), source: 'handshake rule list' },
    { title: 'Said by the user in earlier work', tier: 1, units: said, source: 'handshake review' },
  ];
}

function saidLine(said: Said): string {
  const times = mentionsOf(said).length;
  return `- "${toInline(said.text)}" (${dayOf(new Date(lastSaid(said)))}${times > 1 ? `, said ${times} times` : ''})`;
}
