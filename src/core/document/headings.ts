import type { ListRole, Section, SectionRole } from './model';

/**
 * What a heading means. The whole title must be a known phrase, give or take decoration and a qualifier, because
 * a keyword misreads "Next.js Patterns", "State Management" and "Definition of Done".
 */
export function readHeading(title: string): Section['named'] {
  if (title.length > 200) return {};
  const whole = normalise(title);
  if (/^(?:definition|criteria) (?:of|for) done$|^done (?:criteria|when)$/.test(whole)) return { role: 'rules' };
  const bare = normalise(title.replace(/[([（].*?[)\]）]/g, ' '));
  const lead = normalise(title.replace(/[([（].*?[)\]）]/g, ' ').split(/\s[-–—|]\s|[:：]/)[0] ?? '');
  const gloss = /^[^a-z]+[(（](.+)[)）]\s*$/i.exec(title)?.[1];
  for (const phrase of [whole, bare, lead, normalise(gloss ?? '')]) {
    const meaning = lookUp(phrase);
    if (meaning) return meaning;
  }
  // "Active Decisions and Considerations" is named by its first half.
  const half = bare.split(' and ')[0] ?? '';
  return (half !== bare ? lookUp(half) : undefined) ?? {};
}

/** The title as it is compared: lower case, without numbering, symbols or accents' variants. */
export function normalise(title: string): string {
  return title
    .normalize('NFKC')
    .toLowerCase()
    .replace(/['’`]/g, '')
    .replace(/[&+/]/g, ' and ')
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim()
    .replace(/^(?:section |part )?(?:\d+ )+/, '');
}

// Phrases are separated by "|". A leading "?" marks one that any document might use.
const ROLES: Record<SectionRole, string> = {
  identity:
    'identity|collaboration identity|who i am|who am i|who you are|role|your role|?overview|project overview|project brief|project summary|?project|?about|about this project|what this is|what this repo is|what this project is|what is this|?goal|?goals|?purpose|mission|?objective|?welcome|?environment|identität|projektübersicht|?überblick|?ziel|identidad|?objetivo|descripción del proyecto|identité|?概要|プロジェクト概要|项目概述|身份',
  state:
    'state|?status|current state|current status|current work focus|current context|current development context|project status|project state|tl dr|tldr|where we stopped|where we left off|where we are|where things stand|snapshot|?metrics|?alerts|?verify|aktueller stand|stand|estado|estado actual|état actuel|estado atual|現在の状態|現在の状況|現状|当前状态',
  tools:
    'tools|tools and vocabulary|tooling|vocabulary|?glossary|lattice|development setup|dev setup|?setup|commands|common commands|development commands|build commands|build and test|scripts|key files|technology stack|tech stack|stack|technologies used|project structure|repo structure|repository structure|?structure|where to look|?install|?installation|?use|?usage|werkzeuge|befehle|herramientas|comandos|outils|ツール|コマンド|技術スタック|工具|技术栈',
  rules:
    'rules|rules and boundaries|boundaries|risk boundaries|conventions|code conventions|coding conventions|coding standards|code style|guidelines|?constraints|technical constraints|ground rules|hard rules|standing orders|guardrails|what not to do|do not|dont|donts|dos and donts|patterns and preferences|?profile|regeln|konventionen|reglas|convenciones|règles|regras|ルール|規約|制約|规则',
  context:
    'context|continuation|start here|how to resume|resume here|handoff|handoff notes|overnight|today|kontext|contexto|contexte|コンテキスト|上下文',
  crew: 'crew|contacts and crew|contacts|?contact|team|team context|roster|agent roster|crew roster|agents|people|owners|?support|kontakte|equipo|contactos|équipe|チーム|連絡先|团队',
};

const LISTS: Record<ListRole, string> = {
  critical:
    'critical context|critical|must know|do not forget|dont forget|gotchas|pitfalls|?warnings|kritischer kontext|wichtig|contexto crítico|重要事項|注意事項',
  inflight:
    'in flight|inflight|in progress|work in progress|wip|ongoing|ongoing tasks|ongoing work|active focus|current focus|current work|current task|active work|?active|doing|working on|currently working on|currently in progress|tasks|task list|open work|in arbeit|aufgaben|laufende aufgaben|offene aufgaben|en curso|en progreso|tareas|en cours|tâches en cours|em andamento|tarefas|現在のタスク|進行中|作業中|进行中|当前任务',
  blocked:
    'blocked|blockers|blocked on|waiting on|?known issues|known bugs|known problems|current challenges|open issues|blockiert|bekannte probleme|bloqueado|bloqueos|problemas conocidos|bloqué|既知の問題|已知问题',
  next: 'next|next steps|next step|next up|up next|next actions|next tasks|next session|whats next|whats left|whats left to build|whats left to do|whats not done|not done|not done yet|not yet done|remaining|remaining work|remaining tasks|pending|pending tasks|?todo|?todos|?to do|todo list|to do list|open items|?outstanding|next priorities|action items|nächste schritte|als nächstes|próximos pasos|siguientes pasos|pendiente|prochaines étapes|à faire|próximos passos|次のステップ|次のタスク|今後の予定|下一步|待办',
  questions:
    'questions|unresolved questions|pending decisions|open decisions|decisions needed|offene fragen|preguntas abiertas|questions ouvertes|未解決の質問',
  decisions:
    'decisions|decision|technical decisions|design decisions|architecture decisions|architectural decisions|recent decisions|decisions made|decision log|entscheidungen|decisiones|décisions|決定事項|决策',
  parked:
    'parking lot|parked|deferred|later|on hold|backlog|icebox|someday|future considerations|?future work|?ideas|future enhancements|future ideas|?out of scope|open threads|parkplatz|zurückgestellt|später|aparcado|pospuesto|plus tard|保留|今後の検討事項',
  done: 'done|completed|complete|finished|shipped|what works|whats working|whats done|what was done|what we did|completed features|completed tasks|completed work|work completed|recently completed|recently done|erledigt|fertig|abgeschlossen|hecho|completado|terminé|concluído|完了|完了したタスク|已完成',
  history:
    'session log|sessions|session history|session notes|session summaries|last session|last sessions|recent sessions|previous session|previous sessions|past sessions|earlier sessions|?history|?log|work log|progress log|?changelog|?change log|recent changes|recent work|recent updates|recent bug fixes|archive|verlauf|letzte änderungen|letzte sitzung|historial|cambios recientes|historique|直近の変更点|最近の変更|変更履歴|最近更改',
};

const QUALIFIERS = /^(?:(?:the|our|my|key|main|core|important|critical|active|current|open|immediate|essential) )+/;
// "Deferred items" and "Done today" are still those lists.
const TRAILERS = / (?:tasks|items|work|so far|(?:for )?(?:today|tomorrow|(?:this|the next|next) (?:session|week)))$/;

let phrases: Map<string, Section['named']> | undefined;

function lookUp(phrase: string): Section['named'] | undefined {
  phrases ??= new Map([
    ...Object.entries(ROLES).flatMap(([role, list]) => entries(list, { role: role as SectionRole })),
    ...Object.entries(LISTS).flatMap(([role, list]) => entries(list, { list: role as ListRole })),
  ]);
  const plain = phrase.replace(QUALIFIERS, '');
  const trimmed = phrases.get(plain.replace(TRAILERS, ''));
  return phrases.get(phrase) ?? phrases.get(plain) ?? (trimmed?.list ? trimmed : undefined);
}

function entries(list: string, meaning: Section['named']): [string, Section['named']][] {
  return list
    .split('|')
    .map((entry) => (entry[0] === '?' ? [entry.slice(1), { ...meaning, weak: true }] : [entry, meaning]));
}
