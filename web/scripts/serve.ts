// Serves the built playground on localhost, at the port given or else a free one.
import { join } from "node:path";
import { serve } from "./server.js";

const { url } = await serve(join(import.meta.dirname, "../dist/playground"), Number(process.argv[2] ?? 0));
console.log(`The playground is at ${url}`);
