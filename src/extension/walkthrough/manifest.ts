import type { Contributions } from '../contributions';
import { commandUri } from '../links';

const step = (id: string, title: string, text: string, button: string, command: string, argument?: object) => ({
  id,
  title,
  description: `${text}\n[${button}](${argument ? commandUri(command, argument) : `command:${command}`})`,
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
            'setup',
            'Set up this project',
            'Writes a short HANDSHAKE.md, and connects the assistants that you use.',
            'Set Up Handshake',
            'handshake.setUp',
          ),
          step(
            'handover',
            'See where the work stands',
            'What one assistant was doing is there for the next, with no note from you.',
            'Show the View',
            'handshake.showView',
          ),
          step(
            'rules',
            'Keep your rules',
            'A correction becomes a rule for every assistant.',
            'Add a Rule',
            'handshake.ruleAdd',
          ),
          step(
            'check',
            'Find false claims',
            'Paths, scripts, branches and versions are checked against the repository.',
            'Check Files',
            'handshake.check',
          ),
          step(
            'chat',
            'Ask @handshake',
            'Chat with the same context that your other assistants get.',
            'Open Chat',
            'workbench.action.chat.open',
            { query: '@handshake ', isPartialQuery: true },
          ),
        ],
      },
    ],
  },
};
