// Make calls in versions of one module. The job's form is in `calls.py`.
const fs = require("fs"), Module = require("module"), paths = require("path");
const util = require("util"), vm = require("vm"), { pathToFileURL } = require("url");

const job = JSON.parse(fs.readFileSync("job.json", "utf8"));
const scratch = process.cwd(), results = fs.openSync("results", "a");
const { writeSync } = fs, { exit } = process;
const DOOR = "\n;globalThis.sutureEvaluate = (sutureCall) => eval(sutureCall);";
const characters = Array.from(job.text);
const versions = job.versions.map(([start, end, middle]) =>
  characters.slice(0, start).join("") + middle + characters.slice(end).join("") + DOOR);
const isModule = /^\s*(import\s*[\w{*"']|export\s)/m.test(job.text) || job.path.endsWith(".mjs");

class Blocked extends Error {}

// Stops accidents, not code that means to get out.
function guard() {
  const refuse = () => { throw new Blocked("it reaches outside its scratch folder"); };
  const children = require("child_process");
  for (const name of Object.keys(children)) if (/^(exec|spawn|fork)/.test(name)) children[name] = refuse;
  require("net").Socket.prototype.connect = require("net").Server.prototype.listen = refuse;
  require("dgram").createSocket = globalThis.fetch = process.kill = process.exit = refuse;
  const outside = (path) => typeof path !== "number" && !paths.resolve(String(path)).startsWith(scratch + paths.sep);
  for (const owner of [fs, fs.promises]) for (const name of Object.keys(owner)) {
    const both = /^(rename|copyFile|cp|link|symlink)/.test(name), opens = /^open(Sync)?$/.test(name);
    if (!both && !opens && !/^(writeFile|appendFile|rm|unlink|mkd|truncate|ch|utimes|createWrite)/.test(name)) continue;
    const usual = owner[name];
    owner[name] = (...given) => {
      const reads = opens && !/[wa+]/.test(typeof given[1] === "string" ? given[1] : given[1] & 3 ? "w" : "r");
      return !reads && given.slice(0, both ? 2 : 1).some(outside) ? refuse() : usual(...given);
    };
  }
  Module.syncBuiltinESMExports();
}

function substitute() {
  const compile = Module.prototype._compile;
  Module.prototype._compile = function (text, path, ...rest) {
    return compile.call(this, job.files[path] ?? text, path, ...rest);
  };
  if (!isModule) return;
  const data = Object.fromEntries([
    ...Object.entries(job.files).map(([path, text]) => [pathToFileURL(path).href, text]),
    ...versions.map((text, at) => [`${pathToFileURL(job.path)}?${at}`, text]),
  ]);
  const hooks = `let texts; export const initialize = (data) => { texts = data; };
    export const load = (url, context, next) =>
      url in texts ? { format: "module", source: texts[url], shortCircuit: true } : next(url, context);`;
  Module.register(`data:text/javascript,${encodeURIComponent(hooks)}`, { data });
}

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
  if (error instanceof Blocked || !line || line === DOOR.trim()) return ["unfit", said, ""];
  return [/\b(throw|assert)\b/.test(line) ? "raise" : "crash", said, line];
}

async function outcomes(text, at) {
  const found = [["value", "", ""]];
  try {
    job.files[job.path] = text;
    delete require.cache[job.path];
    if (isModule) await import(`${pathToFileURL(job.path)}?${at}`);
    else timed(job.load_seconds, () => Object.assign(new Module(job.path), {
      filename: job.path, paths: Module._nodeModulePaths(paths.dirname(job.path)),
    })._compile(text, job.path));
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
  substitute();
  guard();
  for (const [at, text] of versions.entries()) {
    writeSync(results, JSON.stringify(await outcomes(text, at)) + "\n");
    writeSync(1, ".");
  }
  exit(0);
})();
