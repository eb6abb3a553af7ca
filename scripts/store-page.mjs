const LINK = /^```[^]*?^```|`[^`\n]*`|(!?)\[([^\]]*)\]\((?!https?:|#)([^)]+)\)/gm;

/**
 * The README for a store, where a relative link leads nowhere. vsce points such links at the repository; without one,
 * a link becomes its text and its path, and a picture is left out.
 */
export function storePage(readme, repository) {
  if (repository) return readme;
  const plain = (whole, picture, text, path) => (path === undefined ? whole : picture ? '' : `${text} (\`${path}\`)`);
  return `${readme.replace(LINK, plain).replace(/\n{3,}/g, '\n\n')}\nThe pages in \`docs/\` are installed with the extension, in its folder.\n`;
}
