/** A message that starts so was written by a client, a hook or another agent. */
const NOT_THE_USER =
  /^(?:\[Request interrupted|\[SYSTEM NOTIFICATION|Operation stopped by hook|\w+ hook (?:feedback|error|blocking error|additional context)|Caveat: The messages below|Base directory for this skill|This session is being continued from a previous|Another Claude session sent|# AGENTS\.md instructions|# Handshake: |Handshake's handover|## Handshake, for this turn|\{\s*"(?:task_id|type|tool_use_id)")/;

/** Elements that clients put around or beside what the user typed. Other tags are the user's own text. */
const CLIENT_TAG =
  /<(ide_\w+|[a-z]+[-_]notification|system[-_]reminder|hook_\w+|[a-z-]+-hook|local-command-\w+|bash-(?:input|stdout|stderr)|(?:teammate|agent|cross-session)-message|skill(?:[-_]\w+)?|environment_context|user_(?:instructions|info|shell_command)|turn_aborted|session_context|current_datetime|timestamp|attached_files|open_and_recently_viewed_files|code_selection|image_files|additional_data|editorContext|reminderInstructions|attachments)(?: [^>]*)?>[^]*?(?:<\/\1>|$)/g;

/** Commands that work the client itself. */
const CLIENT_COMMAND =
  /^\/(?:clear|compact|compress|config|context|cost|doctor|effort|exit|fast|help|hooks|ide|login|logout|mcp|memory|model|new|permissions|plugin|quit|rename|resume|rewind|stats|status|theme|usage)(?:\s|$)/;

/** What the user typed in a prompt, without what the client added. Empty when the user typed none of it. */
export function userWords(prompt: string): string {
  // Compiling the patterns for tags is a good part of a hook's time.
  const words = /<|## My request|--- Content from|exiting plan mode/.test(prompt) ? unwrapped(prompt) : prompt.trim();
  return NOT_THE_USER.test(words) || (words.startsWith('/') && CLIENT_COMMAND.test(words)) ? '' : words;
}

function unwrapped(prompt: string): string {
  // What follows a notification's closing tag is the client's too.
  if (/^\s*<[a-z]+[-_]notification>/.test(prompt)) return '';
  const typed = /<user_query>([^]*?)<\/user_query>/.exec(prompt)?.[1] ?? prompt;
  const text = (typed.split(/^## My request for Codex:/m).at(-1) ?? '')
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
  return text.startsWith('<command-') ? `${tag('name')} ${tag('args')}`.trim() : text;
}
