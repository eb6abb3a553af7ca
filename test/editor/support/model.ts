import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';

export type Part = string | { tool: string; input: object } | { error: string } | { hold: true };

export interface Prompt {
  messages: { role: 'user' | 'assistant'; text: string }[];
  tools: string[];
  /** All messages together. */
  text: string;
}

/** The test's end of the scripted model: it queues replies, records prompts, and runs code in the extension host. */
export class ScriptedModel {
  readonly prompts: Prompt[] = [];
  private held: ServerResponse | undefined;
  private readonly replies: Part[][] = [];
  private readonly jobs: object[] = [];
  private readonly results = new Map();
  private waiting: ServerResponse | undefined;
  /** Extension hosts, by their process ids. One outlives its window, and may ask for a job once more. */
  private host: number | undefined;
  private readonly gone = new Set();
  private readonly server = createServer(async (request, response) => {
    const body = await json(request).catch(() => undefined);
    if (body) this.handle(request.url, body, response);
  });

  async listen() {
    // A busy extension host would miss that an idle connection was closed, and lose its next request on it.
    this.server.keepAliveTimeout = 0;
    await new Promise<void>((resolve) => this.server.listen(0, '127.0.0.1', resolve));
    return (this.server.address() as AddressInfo).port;
  }

  /** Queues the answer to the next request. Without one, the model says "Understood." */
  reply(...parts: Part[]) {
    this.replies.push(parts);
  }

  /** Lets a reply go on past its `hold`; false when none has come that far. */
  release() {
    const { held } = this;
    this.held = undefined;
    return held?.end('{}') !== undefined;
  }

  /** Runs a function in the extension host, with the `vscode` module. It can use nothing from around it. */
  evaluate(run, argument?) {
    return new Promise((resolve, reject) => {
      const id = this.results.size;
      this.results.set(id, ({ value, error }) => (error ? reject(new Error(error)) : resolve(value)));
      setTimeout(
        () => reject(new Error(`The extension host did not answer: ${run} ${JSON.stringify(argument)}`)),
        120_000,
      ).unref();
      this.jobs.push({ id, source: String(run), argument });
      this.dispatch();
    });
  }

  /** A window is about to go, so it must be given no further job. */
  detach() {
    this.gone.add(this.host);
    this.waiting?.destroy();
    this.waiting = undefined;
  }

  close() {
    this.server.closeAllConnections();
    this.server.close();
  }

  private handle(route, body, response: ServerResponse) {
    if (route === '/next') {
      if (this.gone.has(body.host)) return void response.destroy();
      this.host = body.host;
      this.waiting = response;
      // The host's fetch gives up on a long silence.
      setTimeout(() => !response.writableEnded && response.end('{}'), 60_000).unref();
      return this.dispatch();
    }
    if (route === '/result') this.results.get(body.id)(body);
    if (route === '/hold') return void (this.held = response);
    if (route === '/prompt') this.prompts.push({ ...body, text: body.messages.map(({ text }) => text).join('\n\n') });
    response.end(JSON.stringify(route === '/prompt' ? (this.replies.shift() ?? ['Understood.']) : {}));
  }

  private dispatch() {
    if (!this.waiting || this.waiting.writableEnded || this.jobs.length === 0) return;
    this.waiting.end(JSON.stringify(this.jobs.shift()));
    this.waiting = undefined;
  }
}
