// Reverse-mode differentiation. The tape of TensorFlow.js copies what it saves and reshapes what it returns, which makes a
// recurrent step about four times as slow, and its gradient of a lookup is as large as the table.
import type { Kernels, Tensor } from "./kernels.js";
import type { Scope } from "./scope.js";

/** A tensor of the forward pass. */
export interface Value {
  readonly tensor: Tensor;
  /** The terms of its gradient so far, which other values may share. Null where no gradient is needed. */
  readonly terms: Tensor[] | null;
  /** One more term, which is its own, so kernels add to it in place. */
  accumulator: Tensor | undefined;
}

export class Tape {
  private readonly steps: (() => void)[] = [];

  constructor(
    private readonly kernels: Kernels,
    private readonly scope: Scope,
    private readonly isRecording: boolean,
  ) {}

  valueOf(tensor: Tensor, needsGradient = this.isRecording): Value {
    return { tensor, terms: needsGradient ? [] : null, accumulator: undefined };
  }

  record(output: Tensor, backward: (dy: Tensor) => void): Value {
    const value = this.valueOf(output);
    this.recordAll([value], () => {
      const dy = this.gradientOf(value);
      if (dy) backward(dy);
    });
    return value;
  }

  /** What the forward pass has made since the last step is kept until `backward` has run. */
  recordAll(outputs: readonly Value[], backward: () => void): void {
    if (!this.isRecording) return;
    const { scope } = this;
    const made = scope.takeFresh();
    this.steps.push(() => {
      backward();
      scope.release(scope.takeFresh());
      scope.release(made);
      for (const { terms, accumulator } of outputs)
        scope.release([...(terms ?? []), ...(accumulator ? [accumulator] : [])]);
    });
  }

  add(value: Value | undefined, gradient: Tensor | undefined): void {
    if (gradient) value?.terms?.push(this.scope.hold(gradient));
  }

  /** `addTo` runs a kernel that takes `into`. */
  accumulate(value: Value, addTo: (into: Tensor | undefined) => Tensor): void {
    if (!value.terms) return;
    const before = value.accumulator;
    value.accumulator = this.scope.hold(addTo(before));
    if (before) this.scope.release([before]);
  }

  gradientOf({ terms, accumulator, tensor }: Value): Tensor | undefined {
    const all = accumulator ? [accumulator, ...(terms ?? [])] : (terms ?? []);
    if (all.length < 2) return all.at(0);
    return this.kernels.sum(
      all.map((term) => ({ tensor: term })),
      tensor.shape[0],
    );
  }

  /** Frees each value of the forward pass once it is used. */
  rewind(): void {
    for (let step = this.steps.pop(); step; step = this.steps.pop()) step();
  }
}
