import type { Context, Operation } from '../operation';
import { OPERATIONS } from '../registry';

/** The operations that a model is shown here. The others stay callable, and say what they lack. */
export async function usableTools(context: Context): Promise<Operation[]> {
  // A tool whose need cannot be judged is shown, so that a call can name the fault.
  const usable = await Promise.all(
    OPERATIONS.map(async ({ tool }) => tool && (tool.isUsable?.(context).catch(() => true) ?? true)),
  );
  return OPERATIONS.filter((_, index) => usable[index]);
}
