import MarkdownIt from 'markdown-it';

/** A report as HTML. `linkFor` gives the address for a code span that names something to run. */
export function pageBody(title: string, markdown: string, linkFor: (code: string) => string | undefined): string {
  const parser = new MarkdownIt().disable('image');
  const { escapeHtml } = parser.utils;
  parser.renderer.rules.code_inline = (tokens, index) => {
    const content = tokens[index]?.content ?? '';
    const [code, address] = [`<code>${escapeHtml(content)}</code>`, linkFor(content)];
    return address === undefined ? code : `<a href="${escapeHtml(address)}">${code}</a>`;
  };
  // Chat has small headings, so the operations write theirs as a bold line.
  const html = parser.render(markdown).replace(/<p><strong>([^<]*)<\/strong><\/p>/g, '<h2>$1</h2>');
  return `<h1>${escapeHtml(title)}</h1>\n${html.replace(`<h2>${escapeHtml(title)}</h2>`, '')}`;
}

export function isOneBlock(markdown: string): boolean {
  const blocks = new MarkdownIt().parse(markdown, {});
  return blocks.length === 1 && blocks[0]?.type === 'fence';
}
