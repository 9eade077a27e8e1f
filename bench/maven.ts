import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { runProgram } from "../src/runtime/run-program.js";

const COPY_DEPENDENCIES = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies";
const without = (group: string): string =>
  `<exclusions><exclusion><groupId>${group}</groupId><artifactId>*</artifactId></exclusion></exclusions>`;

/** Each is `group:name:version`, which brings what it needs, or that with `:classifier`, which comes alone. */
export async function copyArtifacts(
  artifacts: readonly string[],
  folder: string,
  excludedGroup?: string,
): Promise<void> {
  const dependencies = artifacts.map((artifact) => {
    const [group, name, version, classifier] = artifact.split(":");
    return `<dependency>
      <groupId>${group}</groupId><artifactId>${name}</artifactId><version>${version}</version>
      ${classifier ? `<classifier>${classifier}</classifier>${without("*")}` : excludedGroup ? without(excludedGroup) : ""}
    </dependency>`;
  });
  const pom = `<project>
    <modelVersion>4.0.0</modelVersion>
    <groupId>treemill</groupId><artifactId>corpus</artifactId><version>1</version>
    <dependencies>${dependencies.join("")}</dependencies>
  </project>`;
  mkdirSync(folder);
  writeFileSync(join(folder, "pom.xml"), pom);
  await runProgram("mvn", ["--batch-mode", "--quiet", COPY_DEPENDENCIES, "-DoutputDirectory=."], {
    cwd: folder,
    ifMissing: "Install Apache Maven, which fetches the corpus, and put it on PATH.",
  });
}
