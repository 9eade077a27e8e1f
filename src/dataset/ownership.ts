// A file that names the process which is writing a folder. A dead process owns nothing, so a kill blocks no later run.
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";

// In a container, a dead run may have had this very process id.
const ownedHere = new Set<string>();

/** A process on another host cannot be asked, and counts as dead. */
export function isOwned(file: string): boolean {
  try {
    const [pid, host] = readFileSync(file, "utf8").split(" ");
    if (host !== hostname()) return false;
    return Number(pid) === process.pid ? ownedHere.has(file) : process.kill(Number(pid), 0) && !isZombie(pid);
  } catch (error) {
    // Another user's process is alive too.
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

/** A killed process whose parent died too stays listed, in a container that has nothing to wait for it. */
function isZombie(pid: string): boolean {
  const status = `/proc/${pid}/status`;
  return existsSync(status) && /^State:\s+Z/m.test(readFileSync(status, "utf8"));
}

export function takeOwnership(file: string): boolean {
  for (const isRetry of [false, true]) {
    try {
      writeFileSync(file, `${process.pid} ${hostname()}`, { flag: "wx" });
      ownedHere.add(file);
      return true;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
      if (isRetry || isOwned(file)) break;
      rmSync(file, { force: true });
    }
  }
  return false;
}

export function giveUpOwnership(file: string): void {
  if (ownedHere.delete(file)) rmSync(file, { force: true });
}
