import { z } from "zod";
import type { OptionShape } from "../../core/step.js";
import { resourcesShape } from "./schema.js";

const value = z.union([z.string(), z.number()]);
const options = z
  .record(z.string(), z.union([value, z.boolean(), z.null(), z.array(value)]))
  .describe(resourcesShape.options.description ?? "");
const resources = z.strictObject({ ...resourcesShape, options: options.optional() });

/** A section's shape with its inner sections spelled out, for editors. `inner` is the key of the other jobs' resources. */
export function wholeSlurmShape(shape: OptionShape, inner: string): OptionShape {
  return {
    ...shape,
    options: options.optional(),
    setup: z
      .union([z.string(), z.array(z.string())])
      .optional()
      .describe(shape.setup.description ?? ""),
    [inner]: resources.optional().describe(shape[inner].description ?? ""),
  };
}
