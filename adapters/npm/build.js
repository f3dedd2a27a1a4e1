// Writes dist/ from the browser's files. npm runs this to pack the package, and to install it from a path.

import { spawnSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

const HERE = fileURLToPath(new URL(".", import.meta.url));
const ROOT = join(HERE, "../..");
const WEB = join(ROOT, "adapters/wealwoe_adapters/web");
const DIST = join(HERE, "dist");
const TOOLS = join(HERE, "node_modules");
const ENTRIES = ["static/client.js", "static/wealwoe-table.js", "static/verify.js", "local/local.js"];
const WINDOWS = process.platform === "win32";

function run(program, words, env = process.env) {
  // Their output goes to stderr, as `npm pack` prints the file's name on stdout.
  const { status, error } = spawnSync(program, words, { cwd: HERE, env, stdio: ["ignore", 2, 2] });
  if (status !== 0) throw new Error(`\`${program} ${words.join(" ")}\` failed. ${error?.message ?? ""}`);
}

/** npm installs nothing for a folder that it packs or links. */
function installTools() {
  if (["pyodide", "typescript", "ws"].every((name) => existsSync(join(TOOLS, name)))) return;
  const words = ["install", "--prefix", HERE, "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"];
  // Some versions of npm run `prepare` whatever they are told, and all hand their own flags down.
  const env = { ...process.env, WEALWOE_BUILDING: "1", npm_config_dry_run: "false", npm_config_global: "false" };
  if (process.env.npm_execpath) run(process.execPath, [process.env.npm_execpath, ...words], env);
  else run("npm", words, env);
}

/** One that has the engine's libraries: $PYTHON, the checkout's, or else one that is set up here. */
function findPython() {
  const inside = (venv) => join(venv, WINDOWS ? "Scripts/python.exe" : "bin/python");
  const own = join(TOOLS, ".python");
  const able = (python) => spawnSync(python, ["-c", "import attrs, cattrs, msgpack"]).status === 0;
  const found = process.env.PYTHON || undefined;
  const ready = [found, inside(join(ROOT, ".venv")), inside(own)].find((python) => python && able(python));
  if (ready) return ready;
  run(found ?? (WINDOWS ? "python" : "python3"), ["-m", "venv", own]);
  run(inside(own), ["-m", "pip", "install", "--quiet", join(ROOT, "engine")]);
  return inside(own);
}

/** The entries and all that they import, with declarations made from their JSDoc. */
function writeModules(ts) {
  const { options } = ts.convertCompilerOptionsFromJson(
    { allowJs: true, strict: true, declaration: true, emitDeclarationOnly: true, target: "es2023", module: "es2022",
      moduleResolution: "bundler", types: [], rootDir: WEB, outDir: DIST },
    HERE,
  );
  const program = ts.createProgram([...ENTRIES, "local/worker.js"].map((name) => join(WEB, name)), options);
  const { diagnostics } = program.emit();
  if (diagnostics.length) throw new Error(ts.formatDiagnostics(diagnostics, ts.createCompilerHost(options)));
  for (const { fileName } of program.getSourceFiles()) {
    if (join(fileName).startsWith(WEB)) cpSync(fileName, join(fileName).replace(WEB, () => DIST));
  }
  cpSync(join(HERE, "entries"), DIST, { recursive: true });
}

/** No bundler can be relied on to copy the element's style sheets, so it holds them. */
function inlineStyles() {
  const names = readdirSync(join(WEB, "static")).filter((name) => name.endsWith(".css"));
  const element = join(DIST, "static/wealwoe-table.js");
  const [before, after] = readFileSync(element, "utf8").split("const INLINE = undefined;");
  if (!after) throw new Error("wealwoe-table.js has no place for its styles.");
  const used = names.filter((name) => before.includes(`"${name}"`));
  const texts = Object.fromEntries(used.map((name) => [name, readFileSync(join(WEB, "static", name), "utf8")]));
  writeFileSync(element, `${before}const INLINE = ${JSON.stringify(texts)};${after}`);
}

if (!process.env.WEALWOE_BUILDING) {
  try {
    installTools();
    const python = findPython();
    rmSync(DIST, { recursive: true, force: true });
    writeModules((await import("typescript")).default);
    inlineStyles();
    const PYTHONPATH = [join(ROOT, "engine"), join(ROOT, "adapters")].join(delimiter);
    run(python, ["-m", "wealwoe_adapters.web.local.pack", DIST, join(TOOLS, "pyodide")], { ...process.env, PYTHONPATH });
  } catch (error) {
    console.error(`wealwoe could not be built: ${error.message}\nIt needs its whole checkout, and Python 3.11 or later.`);
    process.exit(1);
  }
}
