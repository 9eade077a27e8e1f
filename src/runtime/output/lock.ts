// A file that names the process which is writing a folder. A dead process owns nothing, so a kill blocks no later run.
// One on another machine cannot be asked, so an owner keeps touching the file, and is dead when that stops.
import { closeSync, fstatSync, mkdirSync, openSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { TreemillError } from "../../core/errors.js";
import { BEAT_MILLISECONDS, startHeartbeat } from "../heartbeat.js";
import { isRunning, ownIdentity, type ProcessIdentity } from "../process-identity.js";

const PATIENCE_MILLISECONDS = 8 * BEAT_MILLISECONDS;
// More than two machines' clocks differ by.
const LONG_AGO_MILLISECONDS = 10 * 60_000;
const LOOK_MILLISECONDS = 250;

interface Sighting {
  readonly text: string;
  readonly touchedAt: number;
}

/** By file: how to stop its heartbeat. */
const ownedHere = new Map<string, () => void>();

function ownText(): string {
  const { pid, host, space, started } = ownIdentity();
  return [pid, host, space, started].join(" ");
}

function identityIn({ text }: Sighting): ProcessIdentity {
  const [pid, host, space, started] = text.split(" ");
  return { pid: Number(pid), host, space, started };
}

/** It opens the file, since NFS answers a bare `stat` from its cache. */
function look(file: string): Sighting | undefined {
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

/** Whether a process of this machine has it. That shows at once; only `takeOwnership` waits to learn of the others. */
export function isOwned(file: string): boolean {
  const seen = look(file);
  return seen !== undefined && isRunning(identityIn(seen)) === true;
}

/** Also true if another process has taken the dead one's place meanwhile. */
async function isAlive(file: string, seen: Sighting, onNotice?: (message: string) => void): Promise<boolean> {
  const owner = identityIn(seen);
  const known = isRunning(owner);
  if (known !== undefined) return known;
  if (Date.now() - seen.touchedAt > LONG_AGO_MILLISECONDS) return false;
  onNotice?.(
    `A run on ${owner.host ?? "some machine"} was writing here. Waiting up to ${PATIENCE_MILLISECONDS / 1000} s to see if it still is.`,
  );
  for (let waited = 0; waited < PATIENCE_MILLISECONDS; waited += LOOK_MILLISECONDS) {
    await sleep(LOOK_MILLISECONDS);
    const now = look(file);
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
    const seen = look(file);
    if (!seen) continue;
    if (await isAlive(file, seen, onNotice)) return false;
    // Of all who find the owner dead, only the one who owns this second file may replace it.
    const heir = `${file}.next`;
    if (!(await acquire(heir, onNotice))) return false;
    if (look(file)?.text === seen.text) {
      renameSync(heir, file);
      break;
    }
    rmSync(heir);
  }
  return true;
}

export async function takeOwnership(file: string, onNotice?: (message: string) => void): Promise<boolean> {
  if (!(await acquire(file, onNotice))) return false;
  ownedHere.set(file, startHeartbeat(file));
  return true;
}

export function isStillOwned(file: string): boolean {
  return look(file)?.text === ownText();
}

/** A run that was suspended looks dead from another machine, and must not write when it wakes. */
export function checkStillOwned(file: string): void {
  if (isStillOwned(file)) return;
  throw new TreemillError(`${dirname(file)} was removed, or another run has taken it over. This run stops.`);
}

export function giveUpOwnership(file: string): void {
  const stopHeartbeat = ownedHere.get(file);
  if (!stopHeartbeat) return;
  ownedHere.delete(file);
  stopHeartbeat();
  if (look(file)?.text === ownText()) rmSync(file, { force: true });
}
