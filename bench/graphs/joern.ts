// Joern's Java front end does more, since it resolves types, and less, since data flow is a later pass.
import { join } from "node:path";
import { cacheFolder } from "../../src/runtime/cache.js";
import { installOnce } from "../../src/runtime/install-once.js";
import { copyArtifacts } from "../maven.js";
import { measure, measureMining, median, medianUsage, repeat, scratch } from "../measure.js";
import { check, heading, spread, usageLine } from "../report.js";

const VERSION = "4.0.379";

export async function besideJoern(corpus: string, rounds: number): Promise<void> {
  const home = join(cacheFolder(), "bench", `joern-${VERSION}`);
  // Gradle's API is in another repository, and serves only to fetch a project's dependencies.
  await installOnce(home, (folder) =>
    copyArtifacts([`io.joern:javasrc2cpg_3:${VERSION}`], join(folder, "jars"), "org.gradle"),
  );
  const input = join(corpus, "java.net.http");
  const joern = ["java", "-cp", join(home, "jars", "*"), "io.joern.javasrc2cpg.Main", input];
  heading(`Graphs of java.net.http, beside Joern ${VERSION}`);
  const pairs = await repeat(rounds, async () => ({
    Joern: await measure([...joern, "-o", join(scratch, "cpg.bin")]),
    treemill: await measureMining(input, ["storage=graph"]),
  }));
  for (const key of ["Joern", "treemill"] as const) usageLine(key, medianUsage(pairs.map((pair) => pair[key])));
  const ratios = pairs.map(({ Joern, treemill }) => Joern.wall / treemill.wall);
  check("Joern's wall time over treemill's", median(ratios), { atLeast: 16 }, spread(ratios));
}
