/** @file One running copy of the WebAssembly module, whose exports are in src/app/exports.rs. */

interface Exports {
  memory: WebAssembly.Memory;
  reserve(length: number): void;
  answer(): void;
  resume(work: number): void;
  buffer_start(): number;
  buffer_length(): number;
}

/** JavaScript Promise Integration, by which each `promising` call runs on a new stack. */
const { Suspending, promising } = WebAssembly as {
  Suspending?: new (wait: (work: number) => unknown) => WebAssembly.ImportValue;
  promising?: <F>(call: F) => F;
};

/** A function from a request to its answer. Once it has failed, the copy is of no more use. */
export async function instantiate(module: WebAssembly.Module): Promise<(request: string) => Promise<string>> {
  // Node 20 and older browsers have one stack, on which deep work goes on for as long as it fits.
  const onNewStack = Suspending
    ? new Suspending((work) => Promise.resolve(work).then(resume))
    : (work: number) => resume(work);
  const imports: WebAssembly.Imports = { host: { on_new_stack: onNewStack } };
  // The reader of workbooks links wasm-bindgen for a clock and for chance, which only a writer would ask for.
  for (const { module: from, name } of WebAssembly.Module.imports(module)) {
    (imports[from] ??= {})[name] ??= () => {
      throw new Error(`${name} is not provided`);
    };
  }
  const instance = await WebAssembly.instantiate(module, imports);
  const exports = instance.exports as unknown as Exports;
  const [answer, resume] = [
    promising?.(exports.answer) ?? exports.answer,
    promising?.(exports.resume) ?? exports.resume,
  ];
  const buffer = () => {
    const [start, length] = [exports.buffer_start() >>> 0, exports.buffer_length()];
    return new Uint8Array(exports.memory.buffer, start, length);
  };
  return async (request) => {
    const bytes = new TextEncoder().encode(request);
    exports.reserve(bytes.length);
    buffer().set(bytes);
    try {
      await answer();
    } catch (cause) {
      throw new Error(new TextDecoder().decode(buffer()) || String(cause), { cause });
    }
    return new TextDecoder().decode(buffer());
  };
}
