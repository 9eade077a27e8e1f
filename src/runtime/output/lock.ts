// A lock file that names the process which holds it. The lock of a dead process is taken over, so a kill blocks no later
// run. A process on another machine cannot be checked, so each owner keeps touching its file, and counts as dead when
// that stops.
import { closeSync, fstatSync, mkdirSync, openSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { BEAT_MILLISECONDS, startHeartbeat } from "./heartbeat.js";
import { isRunning, ownIdentity, type ProcessIdentity } from "./process-identity.js";

// An owner on another machine is dead after this long without a heartbeat.
const SILENCE_MILLISECONDS = 8 * BEAT_MILLISECONDS;
// A lock this old is stale without waiting, since no two machines' clocks differ by that much.
const STALE_MILLISECONDS = 10 * 60_000;
const POLL_MILLISECONDS = 250;

interface LockState {
  readonly text: string;
  readonly touchedAt: number;
}

/** By file: how to stop its heartbeat. */
const ownedHere = new Map<string, () => void>();

function ownText(): string {
  const { pid, host, space, started } = ownIdentity();
  return [pid, host, space, started].join(" ");
}

function identityIn({ text }: LockState): ProcessIdentity {
  const [pid, host, space, started] = text.split(" ");
  return { pid: Number(pid), host, space, started };
}

/** It opens the file, since NFS answers a bare `stat` from its cache. */
function readLock(file: string): LockState | undefined {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(file, "r");
    return { text: readFileSync(descriptor, "utf8"), touchedAt: fstatSync(descriptor).mtimeMs };
  } catch (error) {
    if (["ENOENT", "ENOTDIR", "ESTALE"].includes((error as NodeJS.ErrnoException).code ?? "")) return undefined;
    throw error;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** Whether a live process on this machine holds it. Only `takeLock` waits to learn about other machines. */
export function isLocked(file: string): boolean {
  const seen = readLock(file);
  return seen !== undefined && isRunning(identityIn(seen)) === true;
}

/** Also true if another process has taken the dead one's place meanwhile. */
async function isAlive(file: string, seen: LockState, onNotice?: (message: string) => void): Promise<boolean> {
  const owner = identityIn(seen);
  const known = isRunning(owner);
  if (known !== undefined) return known;
  if (Date.now() - seen.touchedAt > STALE_MILLISECONDS) return false;
  onNotice?.(
    `A run on ${owner.host ?? "some machine"} was writing here. Waiting up to ${SILENCE_MILLISECONDS / 1000} s to see if it still is.`,
  );
  for (let waited = 0; waited < SILENCE_MILLISECONDS; waited += POLL_MILLISECONDS) {
    await sleep(POLL_MILLISECONDS);
    const now = readLock(file);
    if (!now) return false;
    if (now.text !== seen.text || now.touchedAt !== seen.touchedAt) return true;
  }
  return false;
}

function create(file: string): boolean {
  mkdirSync(dirname(file), { recursive: true });
  try {
    writeFileSync(file, ownText(), { flag: "wx" });
    return true;
  } catch (error) {
    const { code, syscall } = error as NodeJS.ErrnoException;
    // The last owner may have removed the folder just now.
    if (code === "EEXIST" || code === "ENOENT") return false;
    if (syscall !== "open") rmSync(file, { force: true });
    throw error;
  }
}

async function acquire(file: string, onNotice?: (message: string) => void): Promise<boolean> {
  while (!create(file)) {
    const seen = readLock(file);
    if (!seen) continue;
    if (await isAlive(file, seen, onNotice)) return false;
    // Several runs may find the owner dead. Only the one that locks this second file may replace it.
    const successor = `${file}.next`;
    if (!(await acquire(successor, onNotice))) return false;
    if (readLock(file)?.text === seen.text) {
      renameSync(successor, file);
      break;
    }
    rmSync(successor);
  }
  return true;
}

/** Returns false if another process holds the lock, and still does after `waitSeconds`. */
export async function takeLock(file: string, waitSeconds = 0, onNotice?: (message: string) => void): Promise<boolean> {
  const deadline = performance.now() + 1000 * waitSeconds;
  while (!(await acquire(file, onNotice))) {
    if (performance.now() >= deadline) return false;
    await sleep(POLL_MILLISECONDS);
  }
  ownedHere.set(file, startHeartbeat(file));
  return true;
}

export function holdsLock(file: string): boolean {
  return readLock(file)?.text === ownText();
}

export function releaseLock(file: string): void {
  const stopHeartbeat = ownedHere.get(file);
  if (!stopHeartbeat) return;
  ownedHere.delete(file);
  stopHeartbeat();
  if (holdsLock(file)) rmSync(file, { force: true });
}
