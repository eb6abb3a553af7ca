import type { Context, Operation } from '../operation';

/** The operations that a model is shown here. The others stay callable, and say what they lack. */
export async function usableTools(operations: readonly Operation[], context: Context): Promise<Operation[]> {
  // A tool whose need cannot be judged is shown, so that a call can name the fault.
  const usable = await Promise.all(
    operations.map(async ({ tool }) => tool && (tool.isUsable?.(context).catch(() => true) ?? true)),
  );
  return operations.filter((_, index) => usable[index]);
}
