// Bundles the page's scripts and styles into the folder named on the command line.
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { build } from "esbuild";

const outdir = process.argv[2];
const { info } = JSON.parse(await readFile("node_modules/pyodide/pyodide-lock.json", "utf8"));
const common = {
  outdir,
  target: ["safari16.4", "ios16.4", "chrome117", "firefox121"],
  bundle: true,
  minify: true,
  metafile: true,
  logLevel: "warning",
};

const results = await Promise.all([
  build({
    ...common,
    entryPoints: ["src/runtime/worker.ts"],
    format: "esm",
    define: {
      LOCK_FILE: JSON.stringify({ info, packages: {} }),
      "import.meta.url": '"file:///"',
    },
    external: ["node:*", "ws"], // Pyodide asks for these only under Node.
    // Or each line of a stack trace would quote the worker's address, which is its whole source.
    footer: { js: "//# sourceURL=worker.js" },
  }),
  // A far older browser must get through this one, to be told that it is too old.
  build({ ...common, entryPoints: ["src/runtime/launch.ts"], target: "es2017" }),
  build({ ...common, entryPoints: ["src/main.ts"], format: "esm" }),
  build({ ...common, entryPoints: ["src/lab/codemirror.ts"] }),
  build({ ...common, entryPoints: { sw: "src/runtime/service-worker.ts" } }),
  build({
    ...common,
    entryPoints: { hosted: "styles/main.css" },
    loader: { ".woff2": "file", ".svg": "dataurl" },
    assetNames: "assets/[name].[hash]",
  }),
  build({
    ...common,
    entryPoints: { offline: "styles/main.css" },
    loader: { ".woff2": "dataurl", ".svg": "dataurl" },
    logLevel: "silent", // The build above has said it all.
  }),
]).catch((error) => {
  if (!error.errors) throw error;
  process.exit(1); // esbuild has printed the errors.
});

// The packages that reached the output, for the list of licences.
const packages = results
  .flatMap(({ metafile }) => Object.keys(metafile.inputs))
  .flatMap((path) => path.match(/.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []);
await writeFile(join(outdir, "packages.json"), JSON.stringify([...new Set(packages)].sort()));
