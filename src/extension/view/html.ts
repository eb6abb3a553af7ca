import MarkdownIt from 'markdown-it';

/** HTML that is safe to show. Any string that is put into `html` is escaped. */
export class Html {
  constructor(readonly text: string) {}
}

type Piece = Html | string | number | false | undefined | readonly Piece[];

const parser = new MarkdownIt().disable('image');
parser.validateLink = (address) => /^https?:\/\//i.test(address);

export function html(strings: TemplateStringsArray, ...pieces: Piece[]): Html {
  return new Html(strings.map((string, index) => string + textOf(pieces[index])).join(''));
}

/** An assistant's Markdown, without its HTML, its pictures, or links to anything but the web. */
export function rendered(markdown: string): Html {
  return new Html(parser.render(markdown));
}

function textOf(piece: Piece): string {
  if (piece === undefined || piece === false) return '';
  if (piece instanceof Html) return piece.text;
  return typeof piece === 'object' ? piece.map(textOf).join('') : parser.utils.escapeHtml(String(piece));
}
