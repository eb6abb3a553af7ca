import { toTell } from '../../core/rules/standing';
import type { Part } from '../../core/session/budget';
import { dropHidden } from '../../core/text/hidden';
import { toInline } from '../../core/text/inline';
import { flatten } from '../../core/text/words';
import type { Project } from '../../io/project';
import { rulesOf } from './list';
import { beside, currentSaid } from './said';

/** Of a small budget, said sentences get this many bytes for each token. */
const SAID_BYTES = 0.67;
/** Milliseconds for the view to catch up. */
const BUDGET = 500;

/** What a boot adds to the handshake's Rules: the rules that are kept elsewhere, and what the user has said before `prompt`. */
export async function ruleParts(project: Project, budgetTokens: number, prompt = ''): Promise<Part[]> {
  const rules = rulesOf(project);
  const others = (personal: boolean) =>
    rules
      .filter((rule) => rule.line === undefined && rule.personal === personal)
      .map(({ text }) => ({ text: `- ${toInline(personal ? text : dropHidden(text))}` }));
  const all = await currentSaid(project, project.environment.now(), BUDGET);
  const asked = flatten(prompt);
  const earlier = all.filter(({ times, text }) => times > 1 || !asked.includes(text));
  const said = toTell(beside(rules, earlier, project), budgetTokens * SAID_BYTES).map((text) => ({ text }));
  return [
    { title: "The user's further rules", tier: 1, units: others(true), source: 'handshake rule list' },
    { title: "Guards in the repository's config", tier: 1, units: others(false), source: 'handshake rule list' },
    { title: 'Said by the user in earlier work', tier: 1, units: said, source: 'handshake review' },
  ];
}
