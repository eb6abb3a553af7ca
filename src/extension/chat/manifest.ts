import { OPERATIONS } from '../../operations/registry';
import type { Contributions } from '../contributions';

export const PARTICIPANT_ID = 'handshake.chat';

export const CONTRIBUTIONS: Contributions = {
  other: {
    chatParticipants: [
      {
        id: PARTICIPANT_ID,
        name: 'handshake',
        fullName: 'Handshake',
        description: 'Ask about this project',
        isSticky: true,
        commands: OPERATIONS.flatMap(({ chat = [] }) =>
          chat.map(({ command, description }) => ({ name: command, description })),
        ),
      },
    ],
  },
};
