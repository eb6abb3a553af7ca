/** A message that starts so was written by a client, a hook or another agent. */
const NOT_THE_USER =
  /^(?:\[Request interrupted|Operation stopped by hook|\w+ hook (?:feedback|error|blocking error|additional context)|Caveat: The messages below|Base directory for this skill|This session is being continued from a previous|The user wants to clarify these questions|Tool loaded\.$|System: Please continue\.$|# AGENTS\.md instructions|# Handshake: |Handshake's handover|## Handshake, for this turn|\{\s*"(?:task_id|type|tool_use_id)")/;

/** Elements that clients put around or beside what the user typed. Other tags are the user's own text. */
const CLIENT_TAG =
  /<(ide_\w+|[a-z]+[-_]notification|system[-_](?:reminder|instruction|note)|heartbeat|hook_\w+|[a-z-]+-hook|local-command-\w+|bash-(?:input|stdout|stderr)|(?:teammate|agent|cross-session)-message|skill(?:[-_]\w+)?|environment_context|user_(?:instructions|info|shell_command)|turn_aborted|session_context|current_datetime|timestamp|attached_files|open_and_recently_viewed_files|code_selection|image_files|additional_data|editorContext|reminderInstructions|attachments)(?: [^>]*)?>[^]*?(?:<\/\1>|$)/g;

/** A prompt that starts so begins a turn, though the user typed none of it: a timer, a plugin or another sender did. */
const WAKES =
  /^\s*(?:<(?:[a-z]+[-_]notification>|scheduled-task |channel source=|github-webhook-activity>|codex_internal_context|user_action>)|\[SYSTEM (?:NOTIFICATION|DIRECTIVE)|\[Scheduled prompt #|Another Claude session sent|You have not yet marked the task as complete using)/;
/** So does one that is only such an element. */
const MESSAGE = /^\s*<(?:(?:teammate|agent|cross-session)-message|heartbeat)[ >]/;

const PASTE = /<pasted_content\b([^>]*)>\n?([^]*?)\n?(?:<\/pasted_content(?:\1)?>|$)/g;

/** What Codex and Copilot CLI send in the place of a slash command: their text for `/init`, or one that names the command. */
const EXPANSION =
  /^(?:Generate a file named AGENTS\.md that serves as a contributor guide for this repository\.\n|Analyze this codebase and create a \.github\/copilot-instructions\.md file to help future|The user explicitly invoked the "(\/[^"]+)" skill|The user has requested .{1,40} via the (\/\S+) command)/;

/** What Codex sends to a new session when the user approves a plan, and what Copilot CLI puts before a request for one. */
const APPROVED = /^Read the approved plan at .+ and implement it\.$/;
const PLANNING = /^\[\[PLAN\]\] (?:I want to create an implementation plan\.[^]*?\nMy request: )?/;

/** Commands that work the client itself. */
const CLIENT_COMMAND =
  /^\/(?:clear|compact|compress|config|context|copy|cost|doctor|effort|exit|export|fast|help|hooks|ide|login|logout|mcp|memory|model|new|permissions|plugin|quit|rename|resume|rewind|stats|status|theme|usage)(?:\s|$)/;

/** A prompt without what the client added, and with each paste in a code fence. Empty when none of it is the user's. */
export function userWords(prompt: string): string {
  if (WAKES.test(prompt)) return '';
  const expanded = EXPANSION.exec(prompt);
  if (expanded) return expanded[1] ?? expanded[2] ?? '/init';
  if (APPROVED.test(prompt)) return 'Implement the plan.';
  const typed = prompt.replace(PLANNING, '');
  // Compiling the patterns for tags is a good part of a hook's time.
  const words = /<|## My request|--- Content from|exiting plan mode/.test(typed) ? withPastes(typed) : typed.trim();
  return NOT_THE_USER.test(words) || (words.startsWith('/') && CLIENT_COMMAND.test(words)) ? '' : words;
}

export function isByClient(prompt: string): boolean {
  return WAKES.test(prompt) || MESSAGE.test(prompt);
}

/** A paste is set aside first, since what it holds is no tag or heading of the client's. */
function withPastes(prompt: string): string {
  const pastes: string[] = [];
  const rest = prompt.replace(PASTE, (element, id: string, text: string) =>
    id || element.endsWith('</pasted_content>') ? `\uE000${pastes.push(text) - 1}\uE001` : element,
  );
  const fenced = (mark: string, index: string) => {
    const text = pastes[Number(index)];
    const fence = (text?.match(/`{3,}/g) ?? []).reduce(
      (own, run) => (run.length < own.length ? own : `${run}\``),
      '```',
    );
    return text === undefined ? mark : `\n\n${fence}\n${text}\n${fence}\n\n`;
  };
  return unwrapped(rest)
    .replace(/\n{0,2}\uE000(\d+)\uE001\n{0,2}/g, fenced)
    .trim();
}

function unwrapped(prompt: string): string {
  const typed = /<user_query>([^]*?)<\/user_query>/.exec(prompt)?.[1] ?? prompt;
  // Codex puts headings of its own, which end in a colon, before the request.
  const heading =
    /^\s*(?:# .*:$|<)/m.exec(typed)?.index === 0 ? /^## My request(?: for Codex)?:/m : /^## My request for Codex:/m;
  const text = (typed.split(heading).at(-1) ?? '')
    .replace(
      /--- Content from referenced files ---[^]*|If you need specific details from before exiting plan mode.*/,
      '',
    )
    // A tag in the middle of a line is one that the user writes about.
    .replace(CLIENT_TAG, (element, name: string, offset: number, whole: string) =>
      /(?:^|[\n>]) *$/.test(whole.slice(Math.max(0, offset - 8), offset)) || name === 'hook_context' ? '' : element,
    )
    .trim();
  const tag = (name: string) => new RegExp(`<command-${name}>([^]*?)</command-${name}>`).exec(text)?.[1] ?? '';
  // Claude Code writes the name first for a command of its own, and the message first for one that is a prompt.
  if (text.startsWith('<command-name>') && tag('args').trim() === '') return '';
  return text.startsWith('<command-') ? `${tag('name')} ${tag('args')}`.trim() : text;
}
