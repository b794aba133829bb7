import { context } from "esbuild";

/** Serves a folder's files on localhost. */
export async function serve(folder: string, port = 0): Promise<{ url: string; close(): Promise<void> }> {
  const server = await context({});
  const served = await server.serve({ servedir: folder, host: "127.0.0.1", port });
  return { url: `http://127.0.0.1:${served.port}/`, close: () => server.dispose() };
}
