// The Python process of a model that is being fine-tuned, or has been. Its other side is huggingface_adapter/worker.py.
import { TreemillError } from "../../core/errors.js";
import { Child, ChildFailure } from "../../runtime/child.js";
import { wantsCpu } from "../backends/gpu-request.js";
import { NotFinite } from "../training/learner.js";
import { adapterCommand } from "./python.js";

/** A text, or a pair. */
export type WorkerInput = string | readonly [string, string];

export interface Opened {
  readonly parameters: number;
  readonly device: string;
  readonly isOnGpu: boolean;
}

interface Opening {
  /** A name on the hub, or a folder. */
  readonly model: string;
  readonly trustsCode: boolean;
  readonly training?: object;
  readonly [key: string]: unknown;
}

export class Worker {
  private lastTurn: Promise<unknown> = Promise.resolve();

  private constructor(
    private readonly child: Child,
    private readonly model: string,
  ) {}

  /** A signal stops the loading, which may be a long download. */
  static async open(opening: Opening, signal?: AbortSignal): Promise<[Worker, Opened]> {
    const command = await adapterCommand([opening.training ? "--train" : "--saved"]);
    // With several, the Trainer would expect to call the model itself, to spread each batch over them.
    const [firstCard] = (process.env.CUDA_VISIBLE_DEVICES ?? "0").split(",");
    const worker = new Worker(
      new Child({ ...command, env: { ...command.env, CUDA_VISIBLE_DEVICES: firstCard } }),
      opening.model,
    );
    const stop = (): void => void worker.close();
    signal?.addEventListener("abort", stop);
    try {
      signal?.throwIfAborted();
      return [worker, await worker.ask<Opened>({ ...opening, usesCpu: wantsCpu() })];
    } catch (error) {
      await worker.close();
      signal?.throwIfAborted();
      throw error;
    } finally {
      signal?.removeEventListener("abort", stop);
    }
  }

  /** One request at a time, since replies carry no id. */
  ask<Reply = unknown>(request: object): Promise<Reply> {
    const turn = this.lastTurn.then(() => this.exchange(request));
    this.lastTurn = turn.catch(() => undefined);
    return turn as Promise<Reply>;
  }

  close(): Promise<void> {
    return this.child.stop();
  }

  private async exchange(request: object): Promise<unknown> {
    // The tokenizers refuse half of a surrogate pair.
    this.child.send(JSON.stringify(request, (_, value: unknown) => (isBroken(value) ? mended(value) : value)));
    const line = await this.child.readLine(null).catch((error: unknown) => {
      if (!(error instanceof ChildFailure)) throw error;
      const advice = error.wasKilled ? "\nIf memory ran out, lower maxInputTokens or batchSize." : "";
      throw new TreemillError(`The Python that runs ${this.model} failed: ${error.message}${advice}`);
    });
    const reply = JSON.parse(line) as { refusal?: string; isNotFinite?: boolean };
    if (reply.refusal !== undefined) throw new TreemillError(reply.refusal);
    if (reply.isNotFinite) throw new NotFinite(`${this.model} gave a number that is not finite.`);
    return reply;
  }
}

const isBroken = (value: unknown): value is string => typeof value === "string" && /\p{Cs}/u.test(value);
const mended = (text: string): string => text.replace(/\p{Cs}/gu, "\ufffd");
