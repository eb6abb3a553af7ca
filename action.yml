name: Handshake check
description: Finds the lines of HANDSHAKE.md, AGENTS.md and CLAUDE.md that the repository contradicts.
branding: { icon: check-circle, color: blue }

inputs:
  since:
    description: Report only what has gone wrong since the branch left this ref. On a pull request, its base branch.
    default: ''
  strict:
    description: Fail for a stale file too.
    default: 'false'
  working-directory:
    description: The folder to check.
    default: .

runs:
  using: composite
  steps:
    - name: Build Handshake
      shell: bash
      working-directory: ${{ github.action_path }}
      run: |
        npm ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error
        node scripts/build.mjs

    - name: Check
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        SINCE: ${{ inputs.since }}
        STRICT: ${{ inputs.strict }}
      run: |
        since=${SINCE:-${GITHUB_BASE_REF:+origin/$GITHUB_BASE_REF}}
        flags=(--format github)
        if [ "$STRICT" = true ]; then flags+=(--strict); fi
        if [ -n "$since" ]; then
          flags+=("--since=$since")
          if [ "$(git rev-parse --is-shallow-repository)" = true ] && ! git merge-base --end-of-options "$since" HEAD >/dev/null 2>&1; then
            echo "::error title=Handshake::The clone is shallow, so it does not show what this branch changed. Set fetch-depth: 0 on actions/checkout."
            exit 1
          fi
        fi
        node "$GITHUB_ACTION_PATH/dist/cli.js" check "${flags[@]}"
