- id: handshake-check
  name: handshake check
  description: Finds the lines of HANDSHAKE.md, AGENTS.md and CLAUDE.md that the repository contradicts.
  language: node
  entry: handshake check
  # Moving or deleting any file can make a line false, so the staged names do not say what to check.
  pass_filenames: false
  always_run: true
