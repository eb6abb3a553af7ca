// The one stand-in of the editor tests: a language model whose replies the test process gives, over loopback.
// It also runs code for the test in the extension host.
const vscode = require('vscode');

const post = (route, body) =>
  fetch(`http://127.0.0.1:${process.env.SCRIPTED_PORT}/${route}`, {
    method: 'POST',
    body: JSON.stringify(body),
  });

function describe(part) {
  if (part instanceof vscode.LanguageModelToolCallPart) return `[call ${part.name} ${JSON.stringify(part.input)}]`;
  if (part instanceof vscode.LanguageModelToolResultPart) return `[result ${part.content.map(describe).join('')}]`;
  return part.value ?? '';
}

const model = {
  provideLanguageModelChatInformation: () => [
    {
      ...{
        id: 'scripted',
        name: 'Scripted',
        family: 'scripted',
        version: '1',
        isDefault: true,
        isUserSelectable: true,
      },
      maxInputTokens: Number(process.env.SCRIPTED_TOKENS),
      maxOutputTokens: 4000,
      capabilities: { toolCalling: true },
    },
  ],
  async provideLanguageModelChatResponse(_model, messages, options, progress) {
    const prompt = {
      messages: messages.map(({ role, content }) => ({
        role: role === vscode.LanguageModelChatMessageRole.User ? 'user' : 'assistant',
        text: content.map(describe).join(''),
      })),
      tools: (options.tools ?? []).map(({ name }) => name),
    };
    for (const part of await (await post('prompt', prompt)).json()) {
      if (typeof part === 'string') progress.report(new vscode.LanguageModelTextPart(part));
      else if (part.error) throw new Error(part.error);
      else if (part.hold) await post('hold', {});
      else progress.report(new vscode.LanguageModelToolCallPart(`call-${Math.random()}`, part.tool, part.input));
    }
  },
  provideTokenCount: async (_model, text) =>
    Math.ceil((typeof text === 'string' ? text : text.content.map(describe).join('')).length / 4),
};

async function serveTest() {
  for (;;) {
    const { id, source, argument } = await (await post('next', { host: process.pid })).json();
    if (id === undefined) continue;
    // The test runner's compiler wraps named functions in __name.
    const run = async () => new Function('__name', `return ${source}`)((named) => named)(vscode, argument);
    run().then(
      (value) => post('result', { id, value }),
      (error) => post('result', { id, error: String(error?.stack ?? error) }),
    );
  }
}

exports.activate = () => {
  vscode.lm.registerLanguageModelChatProvider('scripted', model);
  vscode.chat.createChatParticipant('scripted.default', (_request, _context, stream) =>
    stream.markdown('Default participant.'),
  );
  // Awaiting this would wait for this very activation.
  void vscode.lm.selectChatModels({ vendor: 'scripted' });
  serveTest().catch(() => undefined);
};
