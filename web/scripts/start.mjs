// Builds the page, and serves it at PORT, or else at 8080 or any port that is free.

import "./build.mjs";
import { serve } from "./server.mjs";

const { PORT } = process.env;
try {
  const { url } = await (PORT ? serve(Number(PORT)) : serve(8080).catch(() => serve(0)));
  console.log(`The playground is at ${url}`);
} catch (error) {
  console.error(`error: cannot serve the playground: ${error}`);
  process.exitCode = 1;
}
