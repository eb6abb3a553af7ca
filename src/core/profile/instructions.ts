import { fold } from './speech';

const VERBS = [
  'access|activate|add|adjust|append|apply|approve|assign|attach|authenticate|back|backup|boot|browse|build|bump|call|change|check|checkout|choose|clean|clear|click|clone|close|comment|commit|compare|compile|configure|confirm|connect|convert|copy|create|cd|declare|define|delete|deploy|disable|do|double-click|download|drag|drop|edit|enable|ensure|enter|execute|exit|expand|export|extract|fetch|fill|find|fix|follow|format|generate|get|give|go|grab|grant|head|hit|implement|import|include|init|initialise|initialize|insert|inspect|install|invite|kill|launch|link|list|load|locate|log|login|look|make|mark|merge|migrate|modify|monitor|mount|move|name|navigate|note|open|pass|paste|pick|pin|place|plug|point|prepare|press|provide|publish|pull|push|put|quit|re-run|read|rebase|reboot|rebuild|record|refresh|register|reinstall|reload|remove|rename|reopen|repeat|replace|request|rerun|reset|resolve|restart|restore|retry|revert|review|revoke|right-click|rotate|run|save|scroll|search|seed|select|send|set|setup|share|sign|specify|ssh|stage|start|stash|stop|store|submit|switch|sync|tag|take|tap|tell|test|toggle|try|turn|type|uncomment|uninstall|unzip|update|upgrade|upload|use|validate|verify|view|visit|wait|watch|wire|wrap|write',
  'aktiviere|aktualisiere|andere|bearbeite|baue|ersetze|erstelle|entferne|fuge|fuhre|geh|gehe|gib|installiere|klicke|klone|konfiguriere|kopiere|lade|lege|losche|melde|offne|prufe|richte|schliesse|setze|speichere|starte|stelle|teste|trage|uberprufe|wahle|warte|wechsle',
  'abre|abra|accede|activa|actualiza|agrega|anade|borra|busca|cambia|cierra|clona|compila|comprueba|configura|copia|crea|cree|descarga|despliega|edita|ejecuta|ejecute|elige|elimina|entra|escribe|guarda|haz|haga|inicia|instala|instale|introduce|navega|pega|prueba|pulsa|reinicia|revisa|selecciona|sube|ve|verifica',
].join('|');

const PROGRAMS =
  'npm|npx|pnpm|yarn|git|pip3?|python3?|node|cargo|docker|kubectl|make|brew|apt(?:-get)?|curl|sudo|cd|mkdir|go|dotnet|mvn|gradle|terraform|ssh';
const LEAD_IN =
  /^(?:(?:first|second|third|then|next|now|finally|lastly|also|please|optionally|afterwards|simply|just|manually|zuerst|dann|danach|bitte|primero|luego|despues|finalmente|ahora),? |(?:in|on|from|under|inside|once|after|when|if|to|with|at|for|before|im|en|desde) [^,]{1,80}, |you(?:ll| will)? (?:need to|should|must|have to|want to) )+/;
/** After these, the first word was a noun: "Build time is long", "Test coverage dropped". */
const STATEMENT =
  /^\S+ (?:(?!the |a |that |if |it |sure |your )\S+ )?(?:is|are|was|were|has|have|can|will|takes|fails?|failed|passed|means)\b/;

/** Whether a line, without its list marker, tells the reader to do something. */
export function isInstruction(line: string): boolean {
  const text = fold(line.slice(0, 400).replace(/[*_]{1,3}/g, '')).trim();
  if (text.endsWith('?')) return false;
  if (new RegExp(`^\`(?:${PROGRAMS}) [^\`]*\`\\.?$`).test(text)) return true;
  const [, label = '', rest] = /^([^:`]{1,40}?)(?::| [-–—]) (.+)/.exec(text) ?? [];
  if (rest === undefined) return isImperative(text);
  // One word before a colon is a term being defined, as in "Commit: a snapshot of the tree".
  return isImperative(rest) || (label.includes(' ') && isImperative(label));
}

/** Whether a reply tells the user to run a command, as opposed to reporting one that was run. */
export function asksToRun(reply: string): boolean {
  const orders =
    /(?:^|[.!:,] |\b(?:please|then|now|just|you(?:['’]ll)? (?:need to|should|must|have to)) )(?:re-?run|run|execute|führe|ejecuta)\b[^\n`]{0,80}(?:`|\n\s{0,20}```)/im;
  return orders.test(reply.replace(/^[ \t]*(?:[-*+]|\d+[.)]) +|\*\*/gm, ''));
}

function isImperative(sentence: string): boolean {
  const text = sentence.replace(LEAD_IN, '');
  const first = /^[a-z-]+(?=$|[ .:,!])/.exec(text)?.[0];
  if (first !== undefined && `|${VERBS}|`.includes(`|${first}|`)) return !STATEMENT.test(text);
  return /^[a-z]+en sie |^(?:\S+ ){1,5}(?:\w+ieren|offnen|starten|ausfuhren|erstellen|anlegen|prufen|klonen)[.:]?$/.test(
    text,
  );
}
