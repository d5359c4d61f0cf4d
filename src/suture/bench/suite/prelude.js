// What a check in JavaScript can use. MAIN is the request's file, and COMPILER is TypeScript's folder.
const assert = require("assert");
{
  const fs = require("fs");
  const path = require("path");
  const Module = require("module");
  const load = Module._load;
  const read = (file) => fs.readFileSync(file, "utf8");
  let counts;

  Object.defineProperty(globalThis, "m", { get: () => require(MAIN) });
  globalThis.read = read;

  Module._extensions[".ts"] = (module, file) => {
    const compilerOptions = { module: "commonjs", target: "es2020" };
    module._compile(require(COMPILER).transpileModule(read(file), { compilerOptions }).outputText, file);
  };
  Module._load = (name, parent, isMain) => {
    if (name === "tape") return tapeTest;
    const fromTypeScript = parent?.filename?.endsWith(".ts");
    return load(fromTypeScript ? name.replace(/\.js$/, ".ts") : name, parent, isMain);
  };

  // Asserts that `code`, as a file in the project's root, and all that it imports pass `tsc --strict`.
  globalThis.compiles = (code) => {
    const ts = require(COMPILER);
    fs.writeFileSync("check.ts", code);
    const options = { strict: true, esModuleInterop: true, skipDefaultLibCheck: true, types: [] };
    const program = ts.createProgram(["check.ts"], {
      ...options,
      target: ts.ScriptTarget.ES2020,
      module: ts.ModuleKind.ESNext,
      moduleResolution: ts.ModuleResolutionKind.Bundler,
    });
    const [first] = ts.getPreEmitDiagnostics(program);
    if (first) throw new Error(ts.flattenDiagnosticMessageText(first.messageText, " "));
  };

  // The sections of a Markdown file, in order, each with its heading's level and title, and its text.
  globalThis.sections = (file) => {
    const found = [{ level: 0, title: "", text: "" }];
    let fenced = false;
    for (const line of read(file).replace(/^(.+)\n=+$/gm, "# $1").split("\n")) {
      const heading = !fenced && /^(#+) +(.*)/.exec(line);
      if (/^\s*```/.test(line)) fenced = !fenced;
      if (heading) found.push({ level: heading[1].length, title: heading[2].trim(), text: "" });
      else found.at(-1).text += line + "\n";
    }
    assert(!fenced, "a code block is left open");
    return found;
  };

  // Runs a file of tape tests, on a stand-in for tape, and says whether they pass.
  globalThis.passes = (file) => {
    for (const name of Object.keys(require.cache)) delete require.cache[name];
    counts = { failed: 0 };
    require(path.resolve(file));
    return counts.failed === 0;
  };

  // Asserts that the tests in `file` pass, and fail once `old` is replaced in `source`.
  globalThis.catches = (file, source, old, broken) => {
    const text = read(source);
    assert(passes(file), "the tests fail");
    fs.writeFileSync(source, text.replace(old, () => broken));
    assert(!passes(file), "the tests miss a bug");
    fs.writeFileSync(source, text);
  };

  const assertions = [
    [assert.strictEqual, "equal equals strictEqual is"],
    [assert.notStrictEqual, "notEqual notEquals notStrictEqual not"],
    [assert.deepStrictEqual, "deepEqual deepEquals same isEquivalent"],
    [assert.notDeepStrictEqual, "notDeepEqual notSame"],
    [(value) => assert(value), "ok true assert"],
    [(value) => assert(!value), "notOk false error"],
    [assert.throws, "throws"],
    [assert.doesNotThrow, "doesNotThrow"],
    [assert.match, "match"],
    [() => {}, "pass"],
    [assert.fail, "fail"],
  ];

  function tapeTest(...given) {
    if (given.some((it) => it.skip)) return;
    let planned, made = 0, ended = false;
    const t = { test: tapeTest, plan: (count) => (planned = count), end: () => (ended = true) };
    for (const [check, names] of assertions) {
      for (const name of names.split(" ")) t[name] = (...values) => (made++, check(...values));
    }
    try {
      given.at(-1)(t);
      assert(planned === undefined ? ended : planned === made);
    } catch {
      counts.failed++;
    }
  }
}
