import { appendFileSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { hook } from '../../assistants/support';
import type { Sandbox } from '../../support/sandbox';

/** A session of Claude Code as Handshake meets it: the built hook is run on each event, and a transcript grows on disk. */
export function claudeSession(project: Sandbox, session: string, cwd = project.root, { hooks = true } = {}) {
  const transcript = join(project.home, '.claude', 'projects', cwd.replace(/\W/g, '-'), `${session}.jsonl`);
  mkdirSync(dirname(transcript), { recursive: true });
  let rows = 0;
  const record = (type: string, content, more = {}) => {
    const row = {
      type,
      uuid: `${session}-${++rows}`,
      parentUuid: rows === 1 ? null : `${session}-${rows - 1}`,
      sessionId: session,
      cwd,
      gitBranch: project.git('-C', cwd, 'branch', '--show-current'),
      timestamp: new Date().toISOString(),
      message: { role: type, content, ...more },
    };
    appendFileSync(transcript, `${JSON.stringify(row)}\n`);
  };
  const send = (event: string, fields = {}) =>
    hooks &&
    hook(
      project,
      'claude',
      { session_id: session, cwd, transcript_path: transcript, hook_event_name: event, ...fields },
      { cwd },
    );
  const call = (name: string, input: object, output = 'Done.', failed = false) => {
    const id = `toolu_${session}_${rows}`;
    record('assistant', [{ type: 'tool_use', id, name, input }]);
    record('user', [{ type: 'tool_result', tool_use_id: id, content: output, is_error: failed }]);
  };

  send('SessionStart', { source: 'startup' });
  return {
    ask(prompt: string) {
      send('UserPromptSubmit', { prompt, prompt_id: `prompt-${rows}` });
      record('user', prompt);
    },
    /** Each step with its status. */
    plan(steps: Record<string, string>) {
      call('TodoWrite', {
        todos: Object.entries(steps).map(([content, status]) => ({ content, status, activeForm: content })),
      });
    },
    write(path: string, content: string) {
      const tool = { tool_name: 'Write', tool_input: { file_path: join(cwd, path), content } };
      send('PreToolUse', tool);
      mkdirSync(dirname(join(cwd, path)), { recursive: true });
      appendFileSync(join(cwd, path), content);
      call('Write', tool.tool_input);
      send('PostToolUse', tool);
    },
    run: (command: string, output = '') => call('Bash', { command }, output),
    end: () => send('SessionEnd', { reason: 'exit' }),
    fail: (command: string, output: string) => call('Bash', { command }, `Exit code 1\n${output}`, true),
    reply(text: string) {
      record('assistant', [{ type: 'text', text }], { stop_reason: 'end_turn' });
      send('Stop', { last_assistant_message: text });
    },
  };
}

/** Puts programs with these names on the sandbox's PATH. Each adds its folder and arguments to NAME.args in its home, and waits. */
export function installCommands(project: Sandbox, ...names: string[]) {
  const folder = join(project.home, 'bin');
  mkdirSync(folder, { recursive: true });
  for (const name of names)
    appendFileSync(
      join(folder, name),
      `#!/bin/sh\nprintf '%s\\n' "in $PWD" "$@" >> "$HOME/${name}.args"\nread line\n`,
      {
        mode: 0o755,
      },
    );
  // The editor takes its PATH from a login shell.
  appendFileSync(join(project.home, '.profile'), `PATH="${folder}:$PATH"\n`);
  project.env.PATH = `${folder}:${project.env.PATH}`;
}
