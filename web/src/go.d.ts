/** The build takes this from the Go toolchain, since it must match the compiler. */
declare module "go:wasm_exec";
