// A reporter for mocha, in the form that `reports.py` reads. It prints only the failures.
const { appendFileSync } = require("fs"), { relative } = require("path");

module.exports = function (runner) {
  const file = `${JSON.parse(process.env.SUTURE_JOB).reports}/${process.pid}.tests`, seen = new Map();
  for (const [event, outcome] of [["pass", "passed"], ["fail", "failed"], ["pending", "skipped"]]) {
    runner.on(event, (test, error) => {
      let name = [relative(".", test.file ?? "."), ...test.titlePath()].join(" > ");
      seen.set(name, (seen.get(name) ?? 0) + 1);
      if (seen.get(name) > 1) name += ` #${seen.get(name)}`;
      const text = error ? String(error.stack ?? error) : "";
      appendFileSync(file, JSON.stringify([name, outcome, text]) + "\n");
      if (error) console.log(`${name}\n${text}\n`);
    });
  }
};
