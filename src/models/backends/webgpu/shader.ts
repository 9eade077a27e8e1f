// What all shaders have in common. A shader reads its arguments from `args`, a tensor's cells by `load` and `store`,
// and an array from the host in `lists`.
import type { GpuTensor } from "./tensors.js";

export type List = Int32Array | Uint32Array | Float32Array | readonly number[];

/** To a shader, a tensor is its address, and a list is its place in `lists`. Either is NONE where it is left out. */
interface ArgumentTypes {
  u32: number;
  f32: number;
  tensor: GpuTensor | undefined;
  /** Several lie end to end. */
  list: List | readonly List[] | undefined;
}

export type Fields = Readonly<Record<string, keyof ArgumentTypes>>;
export type Arguments<Own extends Fields> = { readonly [Name in keyof Own]: ArgumentTypes[Own[Name]] };

export interface Shader<Own extends Fields = Fields> {
  readonly fields: Own;
  /** Threads in a workgroup. */
  readonly lanes: number;
  /** The statements of one thread, which is number `lane` of workgroup `group`. */
  readonly body: string;
  readonly declarations?: string;
}

export const NONE = 0xffff_ffff;
/** The most that the standard promises. */
export const LANES = 256;
export const FIRST_SLAB_BINDING = 2;

export function defineShader<const Own extends Fields>(
  fields: Own,
  body: string,
  { lanes = LANES, declarations }: Partial<Pick<Shader, "lanes" | "declarations">> = {},
): Shader<Own> {
  return { fields, lanes, body, declarations };
}

/** Has a thread for each `at` below `args.size`. */
export function defineCellShader<const Own extends Fields>(
  fields: Own,
  body: string,
  declarations?: string,
): Shader<Own & { size: "u32" }> {
  const start = `let at = group * ${LANES} + lane; if (at >= args.size) { return; }`;
  return defineShader({ ...fields, size: "u32" }, `${start}\n${body}`, { declarations });
}

export function sourceOf({ fields, lanes, body, declarations = "" }: Shader, slabs: number, placeBits: number): string {
  const numbers = [...Array(slabs).keys()];
  const inSlab = (access: (cell: string) => string): string => {
    if (slabs === 1) return access("slab0[address]");
    const cases = numbers.map((slab) => {
      return `case ${slab > 0 ? `${slab}u` : "default"}: { ${access(`slab${slab}[address & ${2 ** placeBits - 1}]`)} }`;
    });
    return `switch (address >> ${placeBits}) { ${cases.join(" ")} }`;
  };
  const members = Object.entries(fields).map(([name, type]) => `${name}: ${type === "f32" ? "f32" : "u32"}`);
  return `
    struct Arguments { groups: u32, ${members.join(", ")} }
    const NONE = ${NONE}u;
    const LANES = ${lanes}u;
    @group(0) @binding(0) var<uniform> args: Arguments;
    @group(0) @binding(1) var<storage, read> lists: array<u32>;
    ${numbers.map((slab) => `@group(0) @binding(${FIRST_SLAB_BINDING + slab}) var<storage, read_write> slab${slab}: array<f32>;`).join("\n")}
    fn load(address: u32) -> f32 { ${inSlab((cell) => `return ${cell};`)} }
    fn store(address: u32, value: f32) { ${inSlab((cell) => `${cell} = value;`)} }
    fn listed_float(place: u32) -> f32 { return bitcast<f32>(lists[place]); }
    ${declarations}
    @compute @workgroup_size(LANES)
    fn main(@builtin(workgroup_id) id: vec3u, @builtin(num_workgroups) grid: vec3u, @builtin(local_invocation_index) lane: u32) {
      let group = id.y * grid.x + id.x;
      if (group >= args.groups) { return; }
      ${body}
    }`;
}

/** Declares a function that gives every lane of a workgroup the combination of all their values, in a fixed order. */
export function acrossLanes(name: string, combine: (one: string, other: string) => string): string {
  return `
    var<workgroup> ${name}_cells: array<f32, LANES>;
    fn ${name}(lane: u32, value: f32) -> f32 {
      ${name}_cells[lane] = value;
      for (var half = LANES / 2; half > 0; half /= 2) {
        workgroupBarrier();
        if (lane < half) { ${name}_cells[lane] = ${combine(`${name}_cells[lane]`, `${name}_cells[lane + half]`)}; }
      }
      return workgroupUniformLoad(&${name}_cells[0]);
    }`;
}

export const SUM_OF_LANES = acrossLanes("sum_of_lanes", (one, other) => `${one} + ${other}`);

/**
 * For one dispatch over many tensors. `args.entries` has `width` numbers for each, and the first is its first workgroup.
 * `entry_of` gives the place in `lists` of a workgroup's entry.
 */
export function entryOf(width: number): string {
  return `
    fn entry_of(group: u32) -> u32 {
      var low = 0u;
      var high = args.count;
      while (high - low > 1) {
        let middle = (low + high) / 2;
        if (lists[args.entries + middle * ${width}] <= group) { low = middle; } else { high = middle; }
      }
      return args.entries + low * ${width};
    }`;
}

/** Lays out entries for `entryOf`. A workgroup takes `cells` cells of an entry, whose first number is its size. */
export function entriesOf(
  all: readonly (readonly number[])[],
  cells: number,
): { entries: number[]; count: number; groups: number } {
  const entries: number[] = [];
  let groups = 0;
  for (const numbers of all) {
    entries.push(groups, ...numbers);
    groups += Math.ceil(numbers[0] / cells);
  }
  return { entries, count: all.length, groups };
}
