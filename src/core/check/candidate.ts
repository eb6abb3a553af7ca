/** Whether the start of a file has one of our frontmatter keys, so that it is worth parsing whatever its name. */
export function mayDeclareKind(head: string): boolean {
  return /---[^]*^["']?(?:handshake(?:_type)?|convention(?:_version)?|party)["']?\s*:/im.test(head.slice(0, 1024));
}

/** Whether a change to this path could change a verdict. A check's own cache cannot. */
export function matters(path: string): boolean {
  return !/\/(?:node_modules\/|\.handshake\/local|handshake\/evidence|\.git\/(?:objects\/|logs\/|.*\.lock$))/.test(
    path.replaceAll('\\', '/'),
  );
}
