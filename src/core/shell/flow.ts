import type { SyntaxNode } from 'unbash';
import type { Flow } from './model';

export const WHOLE_LINE: Flow = { statement: 0, decides: true };

/** The options that `set` has switched on so far, and how many statements have been numbered. */
export interface FlowState {
  statements: number;
  errexit?: boolean;
  pipefail?: boolean;
}

/** The flow of a node, given that of the node which holds it. */
export function flowOf(child: SyntaxNode, parent: SyntaxNode, outer: Flow, state: FlowState): Flow {
  const inner = { ...outer, isRedirected: Boolean(outer.isRedirected) || isRedirected(child) };
  const apart = () => ({ ...inner, statement: ++state.statements, decides: true, then: undefined });
  switch (parent.type) {
    case 'Script':
    case 'CompoundList':
      if (child.type === 'Statement' && child.background) return { ...apart(), decides: false, isBackground: true };
      return child === parent.commands.at(-1) || state.errexit ? inner : apart();
    case 'AndOr': {
      const index = parent.commands.findIndex((each) => each === child);
      const isFallback = parent.operators[index - 1] === '||';
      const isCaught = parent.operators.includes('||', index);
      // `set -e` passes over the failure of any but the last of a list.
      const isSpared = state.errexit && index < parent.operators.length;
      const then = isFallback ? undefined : (parent.operators[index] ?? outer.then);
      return { ...inner, decides: outer.decides && !isFallback && !isCaught && !isSpared, then };
    }
    case 'Pipeline': {
      const isNegated = parent.prefixes.some(({ type }) => type === 'Negation');
      if (isNegated) return { ...inner, decides: false, then: undefined };
      if (child === parent.commands.at(-1)) return inner;
      return { ...inner, decides: outer.decides && state.pipefail === true, then: '|' };
    }
    case 'Statement':
    case 'Subshell':
    case 'BraceGroup':
    case 'Redirected':
      return inner;
    default:
      // In a loop, a condition, a function or a substitution, it may run any number of times.
      return { ...apart(), isLooped: true };
  }
}

export function noteOptions(args: readonly string[], state: FlowState): void {
  const errexit = args.findLast((arg) => /^[-+][a-z]*e[a-z]*$/.test(arg));
  if (errexit) state.errexit = errexit.startsWith('-');
  if (args.includes('pipefail')) state.pipefail = args[args.indexOf('pipefail') - 1]?.startsWith('-');
}

function isRedirected(node: SyntaxNode): boolean {
  const redirects = node.type === 'Command' || node.type === 'Redirected' ? node.redirects : [];
  return redirects.some((each) => each.type === 'Redirect' && /^&?>[>|]?$/.test(each.operator));
}
