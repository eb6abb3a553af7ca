import { once } from 'node:events';
import { createServer } from 'node:http';
import { text as readAll } from 'node:stream/consumers';

/** A model that speaks the clients' protocols, records what it is sent, and answers from a script. */
export class ScriptedModel {
  /** The bodies of the requests that offered tools. The others are a client's own errands, such as making a title. */
  requests = [];
  /** Given a request's body, gives `{ text }`, `{ tool, input }`, an HTTP `{ status }`, or nothing to leave the client waiting. */
  script = () => ({ text: 'OK' });

  #server = createServer(async (request, response) => {
    const body = await readAll(request);
    const protocol = PROTOCOLS.find(({ path }) => path.test(request.url));
    if (request.method !== 'POST' || !protocol) return void response.writeHead(404).end('{}');
    const isTurn = JSON.parse(body).tools?.length > 0;
    if (isTurn) this.requests.push(body);
    const reply = isTurn ? this.script(body) : { text: 'OK' };
    if (!reply) return;
    if (reply.status)
      return void response.writeHead(reply.status).end('{"type":"error","error":{"message":"Refused"}}');
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const event of protocol.events(reply)) {
      const name = event.type ? `event: ${event.type}\n` : '';
      response.write(`${name}data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`);
    }
    response.end();
  });

  async listen() {
    await once(this.#server.listen(0, '127.0.0.1'), 'listening');
    return `http://127.0.0.1:${this.#server.address().port}`;
  }

  close() {
    this.#server.closeAllConnections();
    this.#server.close();
  }
}

const usage = { input_tokens: 10, output_tokens: 5 };
let serial = 0;

const PROTOCOLS = [
  {
    path: /^\/v1\/messages(?:\?|$)/,
    events: ({ text, tool, input }) => [
      {
        type: 'message_start',
        message: { id: `msg_${++serial}`, type: 'message', role: 'assistant', model: 'scripted', content: [], usage },
      },
      {
        type: 'content_block_start',
        index: 0,
        content_block: tool
          ? { type: 'tool_use', id: `toolu_${serial}`, name: tool, input: {} }
          : { type: 'text', text: '' },
      },
      {
        type: 'content_block_delta',
        index: 0,
        delta: tool ? { type: 'input_json_delta', partial_json: JSON.stringify(input) } : { type: 'text_delta', text },
      },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason: tool ? 'tool_use' : 'end_turn' }, usage },
      { type: 'message_stop' },
    ],
  },
  {
    path: /^\/v1\/responses/,
    events: ({ text, tool, namespace, input, tokens = 15 }) => [
      { type: 'response.created', response: { id: `r${++serial}` } },
      {
        type: 'response.output_item.done',
        item: tool
          ? { type: 'function_call', call_id: `c${serial}`, namespace, name: tool, arguments: JSON.stringify(input) }
          : { type: 'message', role: 'assistant', id: `m${serial}`, content: [{ type: 'output_text', text }] },
      },
      {
        type: 'response.completed',
        response: { id: `r${serial}`, usage: { ...usage, input_tokens: tokens, total_tokens: tokens } },
      },
    ],
  },
  {
    path: /:streamGenerateContent/,
    events: ({ text, tool, input }) => [
      {
        candidates: [
          {
            content: { role: 'model', parts: [tool ? { functionCall: { name: tool, args: input } } : { text }] },
            finishReason: 'STOP',
          },
        ],
        usageMetadata: { promptTokenCount: 10, candidatesTokenCount: 5, totalTokenCount: 15 },
      },
    ],
  },
  {
    path: /^\/v1\/chat\/completions/,
    events({ text, tool, input, tokens = 10 }) {
      const id = `c${++serial}`;
      const call = { index: 0, id, type: 'function', function: { name: tool, arguments: JSON.stringify(input) } };
      const chunk = (choice) => ({ id, object: 'chat.completion.chunk', choices: [{ index: 0, ...choice }] });
      return [
        chunk({ delta: { role: 'assistant', ...(tool ? { tool_calls: [call] } : { content: text }) } }),
        {
          ...chunk({ delta: {}, finish_reason: tool ? 'tool_calls' : 'stop' }),
          usage: { prompt_tokens: tokens, completion_tokens: 5, total_tokens: tokens + 5 },
        },
        '[DONE]',
      ];
    },
  },
];
