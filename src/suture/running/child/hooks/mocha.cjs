// A reporter for mocha, in the form that `reports.py` reads. It prints only the failures.
const { appendFileSync } = require("fs"), { relative } = require("path");

function recorder() {
  const file = `${JSON.parse(process.env.SUTURE_JOB).reports}/${process.pid}.tests`, seen = new Map();
  return (titles, outcome, text) => {
    const name = titles.filter(Boolean).join(" > "), count = (seen.get(name) ?? 0) + 1;
    seen.set(name, count); // two tests of one name must not hide each other
    const unique = count > 1 ? `${name} #${count}` : name;
    appendFileSync(file, JSON.stringify([unique, outcome, text]) + "\n");
    return unique;
  };
}

module.exports = function (runner) {
  const record = recorder();
  for (const [event, outcome] of [["pass", "passed"], ["fail", "failed"], ["pending", "skipped"]]) {
    runner.on(event, (test, error) => {
      const text = error ? String(error.stack ?? error) : "";
      const name = record([relative(".", test.file ?? "."), ...test.titlePath()], outcome, text);
      globalThis.sutureCredit?.([name]);
      if (error) console.log(`${test.fullTitle()}\n${text}\n`);
    });
  }
};
module.exports.recorder = recorder;
