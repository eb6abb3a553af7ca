import { field, valueAt } from '../../data';
import { asWritten } from '../../record/tool-call';
import type { Adapter } from '../event';
import { edited, eventName, injectsAtStartAndPrompt, nested, ran, started } from './fields';

export const gemini: Adapter = {
  agent: 'gemini',
  read(payload) {
    switch (eventName(payload)) {
      case 'SessionStart':
        return started(payload);
      case 'BeforeAgent':
        return { kind: 'prompt', text: field(payload, 'prompt') ?? '' };
      case 'AfterTool': {
        const input = asWritten(payload.tool_input, valueAt(payload, 'tool_response', 'returnDisplay'));
        return edited({ ...payload, tool_input: input }) ?? ran(payload) ?? { kind: 'tool', files: [] };
      }
      case 'AfterAgent':
        return {
          kind: 'turn-end',
          request: field(payload, 'prompt'),
          // It comes after an error too, and then with this in the place of a reply.
          report: payload.prompt_response === '[no response text]' ? undefined : field(payload, 'prompt_response'),
        };
      case 'PreCompress':
        // With any other trigger it comes before every call to the model, whether or not anything is compressed.
        return payload.trigger === 'manual' ? { kind: 'compaction' } : undefined;
      case 'SessionEnd':
        return { kind: 'end' };
      default:
        return undefined;
    }
  },
  // What is printed after /clear never reaches the model, so the first prompt brings the context.
  injects: (happening, { source }) => injectsAtStartAndPrompt(happening) && source !== 'clear',
  beforeTool: 'BeforeTool',
  tellsLateOn: 'AfterTool',
  asks: true,
  waitsUnattended: true,
  showsUserLine: true,
  answer({ stop, ...reply }, payload) {
    if (!stop) return nested(reply, payload);
    // Its question shows `systemMessage`, and not the reason.
    const systemMessage = stop.action === 'ask' ? stop.reason : reply.userLine;
    return { decision: stop.action, reason: stop.reason, systemMessage };
  },
};
