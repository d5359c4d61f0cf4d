// Have jest, vitest and mocha write a report, and neither stop early nor stay to watch.
// Node loads this first, because NODE_OPTIONS names it.
const { argv, env } = process;
const program = /[\\/]_?(jest|vitest|mocha)(\.[cm]?js)?$/.exec(argv[1] ?? "")?.[1];

if (program && env.SUTURE_JOB && !env.SUTURE_IN_RUNNER && !argv.includes("--")) {
  env.SUTURE_IN_RUNNER = "1"; // the tests that a test runs are not the project's
  const { reports, only } = JSON.parse(env.SUTURE_JOB), file = `${reports}/${process.pid}`;
  const titles = only.replace(/ #\d+$/, "").split(" > ");
  const pattern = (words) => words.join(" ").replace(/[^\w ]/g, (it) => (it < "~" ? `\\${it}` : it));
  const [dropped, added] = {
    jest: [
      /^(-b|--bail|--watch(All)?|--json|--outputFile)(=|$)/,
      ["--bail=0", "--json", `--outputFile=${file}.json`],
    ],
    vitest: [
      /^(-w|--bail|--watch|--run|--outputFile(\.json)?)(=|$)/,
      ["--run", "--bail=0", "--reporter=default", "--reporter=json", `--outputFile.json=${file}.json`],
    ],
    mocha: [
      /^(-[bwR]|--bail|--watch|--reporter)(=|$)/,
      ["--no-bail", "--no-watch", `--reporter=${__dirname}/mocha.cjs`],
    ],
  }[program];
  for (let at = argv.length - 1; at > 1; at--) {
    if (!dropped.test(argv[at])) continue;
    const valued = /^(-R|--reporter|--outputFile[.\w]*)$/.test(argv[at]) || /^(\d+|true|false)$/.test(argv[at + 1]);
    argv.splice(at, valued ? 2 : 1);
  }
  if (titles.length > 1) {
    added.push(`${program === "mocha" ? "--grep" : "--testNamePattern"}=${pattern(titles.slice(1))}$`);
    if (program !== "mocha") argv.splice(argv[2] === "run" ? 3 : 2, 0, titles[0]);
  }
  argv.push(...added);
  process.on("exit", () => convert(file));
}

// From jest's form of report, which is vitest's too, to the one that `reports.py` reads.
function convert(file) {
  const fs = require("fs"), { relative } = require("path"), { recorder } = require("./mocha.cjs");
  if (!fs.existsSync(`${file}.json`)) return;
  const record = recorder();
  for (const { name, status, message, assertionResults: tests } of JSON.parse(fs.readFileSync(`${file}.json`)).testResults) {
    for (const it of tests) {
      record([relative(".", name), ...it.ancestorTitles, it.title], it.status, (it.failureMessages ?? []).join("\n"));
    }
    if (status === "failed" && tests.every((it) => it.status !== "failed")) record([relative(".", name)], status, message);
  }
}

// Record the lines that each test runs inside functions, in the form that `sitecustomize.py` does.
if (JSON.parse(env.SUTURE_JOB ?? "{}").trace && require("worker_threads").isMainThread) {
  const fs = require("fs"), { reports, root } = JSON.parse(env.SUTURE_JOB), tests = {}, texts = new Map();
  const session = new (require("inspector").Session)();

  // V8 gives ranges of the text, an inner one overriding. The first time, the first is all of it.
  const linesOf = ({ url, functions }) => {
    const path = url.startsWith("file:") ? require("url").fileURLToPath(url) : url && require("path").resolve(url);
    const ranges = functions.flatMap((it) => it.ranges);
    if (!texts.has(path)) {
      const own = path.startsWith(root) && !path.includes("node_modules") && fs.existsSync(path);
      const text = own ? fs.readFileSync(path, "utf8").replace(/^\ufeff/, "") : "";
      texts.set(path, Math.abs(ranges.shift().endOffset - text.length) > 1 ? "" : text); // or it was compiled
    }
    const text = texts.get(path), ran = new Uint8Array(text.length + 1);
    for (const it of text ? ranges : []) ran.fill(it.count > 0, it.startOffset, it.endOffset);
    let end = -1;
    return [path, text.split("\n").flatMap((line, row) => {
      end += line.length + 1;
      return ran.subarray(end - line.trimStart().length, end).includes(1) ? [row + 1] : [];
    })];
  };

  // Give what has run since the last call to these tests. V8 answers at once.
  const credit = (globalThis.sutureCredit = (names) => session.post("Profiler.takePreciseCoverage", (_, taken) => {
    const lines = Object.fromEntries((taken?.result ?? []).map(linesOf).filter(([, rows]) => rows.length));
    for (const name of names) tests[name] = { ...tests[name], ...lines };
  }));

  // In TAP, a test is a comment and then its assertions, each of which has an outcome.
  let names = [];
  const seen = new Map(), write = process.stdout.write;
  process.stdout.write = function (text, ...rest) {
    for (const [, name] of String(text).matchAll(/^(?:# .*|(?:not )?ok \d+ (?:- )?(.*))$/gm)) {
      if (name === undefined && names.length) credit(names.splice(0));
      if (name === undefined) continue;
      seen.set(name, (seen.get(name) ?? 0) + 1);
      names.push(seen.get(name) > 1 ? `${name} #${seen.get(name)}` : name);
    }
    return write.call(this, text, ...rest);
  };

  session.connect();
  session.post("Profiler.enable");
  session.post("Profiler.startPreciseCoverage", { callCount: true, detailed: true });
  process.on("exit", () => {
    credit([...names, ""]); // a crash, which names no test, is the last one's doing
    fs.writeFileSync(`${reports}/${process.pid}.lines`, JSON.stringify(tests));
  });
}
