// Reduction and attack, with the Code2Seq that the section `naming` has trained.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { ReduceReport } from "../src/index.js";
import { describeReduction } from "../src/probe/report/summaries.js";
import { measure, scratch, stdoutFile, treemill } from "./measure.js";
import { getMavenDataset } from "./naming-datasets.js";
import { modelFolder } from "./naming.js";
import { check, heading, line, usageLine } from "./report.js";

export async function probing(): Promise<void> {
  const data = process.env.TREEMILL_REFERENCE_DATA;
  if (!data) throw new Error("Set TREEMILL_REFERENCE_DATA to a folder that has reduction-methods.jsonl.");
  const [model, methods] = [modelFolder(await getMavenDataset(), "code2seq"), join(data, "reduction-methods.jsonl")];
  if (!existsSync(model)) throw new Error("Run `npm run bench -- naming --models code2seq` first.");

  heading("Reduction");
  const means: ReduceReport["means"][] = [];
  for (const algorithm of ["syntax", "token"]) {
    const output = join(scratch, algorithm);
    await measure([...treemill, "reduce", model, methods, "--algorithm", algorithm, "-o", output]);
    const report = JSON.parse(readFileSync(join(output, "report.json"), "utf8")) as ReduceReport;
    line(algorithm, describeReduction(report));
    means.push(report.means);
  }
  const [syntax, token] = means;
  check("points more of the tokens removed", syntax.removed - token.removed, { atLeast: 0 });
  check("candidates, token / syntax", token.candidates / syntax.candidates, { atLeast: 3 });
  check("seconds a method", syntax.seconds, { atMost: 2 });

  heading("Attack");
  const plans =
    "--search random importance genetic key-features --names random embedding --reduced --budget 50 --candidates 5";
  usageLine("all searches", await measure([...treemill, "attack", model, methods, ...plans.split(" ")]));
  console.log(readFileSync(stdoutFile, "utf8"));
}
