import type { Contributions } from '../contributions';

const step = (id: string, title: string, text: string, button: string, command: string) => ({
  id,
  title,
  description: `${text}\n[${button}](command:${command})`,
  media: { markdown: `media/walkthrough/${id}.md` },
  completionEvents: [`onCommand:${command}`],
});

export const CONTRIBUTIONS: Contributions = {
  other: {
    walkthroughs: [
      {
        id: 'start',
        title: 'Get started with Handshake',
        description: 'Five minutes to give every assistant the same, true context.',
        steps: [
          step(
            'boot',
            'Create the handshake',
            'Booting writes a short HANDSHAKE.md from your README and manifests.',
            'Boot',
            'handshake.boot',
          ),
          step(
            'note',
            'Note a task',
            'A note reaches the file at once, and the next session starts from it.',
            'Add a Note',
            'handshake.note',
          ),
          step(
            'check',
            'Prove its claims',
            'Paths, scripts, branches and versions are checked against the repository.',
            'Check',
            'handshake.check',
          ),
          step(
            'connect',
            'Connect your assistants',
            'Claude Code, Codex, Gemini CLI, Copilot and Cursor then boot by themselves.',
            'Connect',
            'handshake.connect',
          ),
          step(
            'close',
            'Close the session',
            'Closing writes the summary and leaves a note for whoever comes next.',
            'Close the Session',
            'handshake.close',
          ),
        ],
      },
    ],
  },
};
