interface Disposable {
  dispose(): void;
}

/** Owns the tensors that kernels make, and frees each when its last holder lets go. */
export class Scope {
  private readonly holders = new Map<Disposable, number>();
  private fresh: Disposable[] = [];

  own<Owned extends Disposable>(tensor: Owned): Owned {
    this.fresh.push(tensor);
    return this.hold(tensor);
  }

  /** Keeps a tensor until a matching `release`. */
  hold<Held extends Disposable>(tensor: Held): Held {
    this.holders.set(tensor, (this.holders.get(tensor) ?? 0) + 1);
    return tensor;
  }

  release(tensors: readonly Disposable[]): void {
    for (const tensor of tensors) {
      const holders = (this.holders.get(tensor) as number) - 1;
      if (holders > 0) this.holders.set(tensor, holders);
      else if (this.holders.delete(tensor)) tensor.dispose();
    }
  }

  /** What has been made since the last call. The caller now holds it. */
  takeFresh(): Disposable[] {
    const { fresh } = this;
    this.fresh = [];
    return fresh;
  }

  held(): Disposable[] {
    return [...this.holders.keys()];
  }

  /** Frees all other tensors, even those that are held. */
  keepOnly(kept: ReadonlySet<Disposable>): void {
    this.fresh = [];
    for (const tensor of this.held()) if (!kept.has(tensor) && this.holders.delete(tensor)) tensor.dispose();
  }
}
