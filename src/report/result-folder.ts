import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { UsageError } from "../core/errors.js";
import { ownPackage } from "../core/package.js";
import { checkIsFolder } from "../dataset/run-folder.js";
import { LineLog } from "../runtime/line-log.js";
import { replaceFile } from "../runtime/replace-file.js";

const FILES = { report: "report.json", samples: "samples.jsonl", page: "report.html" } as const;

/** The first value of report.json, under the kind of result. */
export interface Stamp {
  readonly formatVersion: number;
  readonly treemill: string;
}

/** Where an experiment's samples go as they come, and its report at the end. With no path, it keeps nothing. */
export class ResultFolder {
  readonly stamp: Stamp = { formatVersion: 1, treemill: ownPackage.version };
  private samples?: LineLog;

  /** An earlier result of the same kind is replaced, and nothing else is. */
  constructor(
    private readonly path: string | undefined,
    private readonly kind: "audit" | "reduction" | "attack",
  ) {
    if (path === undefined) return;
    checkIsFolder(path);
    const taken = Object.values(FILES).filter((name) => existsSync(join(path, name)));
    const [, earlier] =
      (taken.includes(FILES.report) && /^\s*\{\s*"(\w+)"/.exec(readFileSync(join(path, FILES.report), "utf8"))) || [];
    if (taken.length > 0 && earlier !== kind)
      throw new UsageError(
        `${path} holds no ${kind}, but has ${taken.join(" and ")}, which one would write over. Choose another folder.`,
      );
  }

  add(sample: object): void {
    const { path } = this;
    if (path === undefined) return;
    if (!this.samples) {
      mkdirSync(path, { recursive: true });
      writeFileSync(join(path, FILES.report), JSON.stringify({ [this.kind]: this.stamp, unfinished: true }));
      rmSync(join(path, FILES.page), { force: true });
    }
    (this.samples ??= new LineLog(join(path, FILES.samples))).add(sample);
  }

  async finish(report: object, page: () => string | Promise<string>): Promise<void> {
    this.close();
    if (this.path === undefined) return;
    await replaceFile(join(this.path, FILES.report), `${JSON.stringify(report, null, 2)}\n`);
    await replaceFile(join(this.path, FILES.page), await page());
  }

  close(): void {
    this.samples?.close();
  }
}
