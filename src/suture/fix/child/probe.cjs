// Make calls in versions of one module, in a private copy. The job's form is in `calls.py`.
const fs = require("fs"), Module = require("module"), paths = require("path");
const util = require("util"), vm = require("vm"), { pathToFileURL } = require("url");

const job = JSON.parse(fs.readFileSync(process.argv[2], "utf8")), results = fs.openSync(job.results, "a");
const DOOR = "\n;globalThis.sutureEvaluate = (sutureCall) => eval(sutureCall);";
const characters = Array.from(job.text);
const isModule = /^\s*(import\s*[\w{*"']|export\s)/m.test(job.text) || job.path.endsWith(".mjs");

function timed(seconds, action) {
  globalThis.sutureAction = action;
  return vm.runInThisContext("sutureAction()", { timeout: Math.ceil(seconds * 1000) });
}

function failure(error, text) {
  if (error?.code === "ERR_SCRIPT_EXECUTION_TIMEOUT") return ["hang", "no end", ""];
  if (!util.types.isNativeError(error)) return ["raise", util.inspect(error).slice(0, 200), ""];
  const said = `${error.name}: ${error.message}`.slice(0, 200);
  const frame = String(error.stack).split("\n").find((it) => it.includes(paths.basename(job.path)) && !it.includes("eval at"));
  const line = text.split("\n")[frame?.match(/:(\d+)(:\d+\)?)?$/)?.[1] - 1]?.trim();
  if (error.syscall || !line || line === DOOR.trim()) return ["unfit", said, ""];
  return [/\b(throw|assert)\b/.test(line) ? "raise" : "crash", said, line];
}

async function outcomes(text, at) {
  const found = [["value", "", ""]];
  try {
    if (isModule) {
      fs.writeFileSync(job.path, text);
      await import(`${pathToFileURL(job.path)}?${at}`);
    } else {
      timed(10, () => Object.assign(new Module(job.path), {
        filename: job.path, paths: Module._nodeModulePaths(paths.dirname(job.path)),
      })._compile(text, job.path));
    }
  } catch (error) {
    return [failure(error, text)];
  }
  for (const call of job.calls) {
    try {
      const value = await timed(job.seconds, () => globalThis.sutureEvaluate(call));
      const shown = util.inspect(value, { depth: 6, breakLength: Infinity, compact: true });
      found.push(["value", shown.slice(0, 1000), ""]);
    } catch (error) {
      found.push(failure(error, text));
      if (found.at(-1)[0] === "hang") break;
    }
  }
  return found;
}

(async () => {
  process.stdout.write = process.stderr.write = () => true;
  process.on("uncaughtException", () => {});
  for (const [at, [start, end, middle]] of job.versions.entries()) {
    const text = characters.slice(0, start).join("") + middle + characters.slice(end).join("") + DOOR;
    fs.writeSync(results, JSON.stringify(await outcomes(text, at)) + "\n");
  }
  process.exit(0);
})();
