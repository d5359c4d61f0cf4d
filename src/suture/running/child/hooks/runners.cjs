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
      ["--bail=0", "--json", `--outputFile=${file}.jest`],
    ],
    vitest: [
      /^(-w|--bail|--watch|--run|--outputFile(\.json)?)(=|$)/,
      ["--run", "--bail=0", "--reporter=default", "--reporter=json", `--outputFile.json=${file}.jest`],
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
}
