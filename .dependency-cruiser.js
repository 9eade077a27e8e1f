// The shape of src/: no import circle, and a folder imports only from those before it. Type imports count too.
const layers = `core runtime config tree parsers analysis transform languages similarity dataset inputs mine metrics
  report models evaluate audit probe study doctor cli`.split(/\s+/);

/** @type {import("dependency-cruiser").IConfiguration} */
export default {
  forbidden: [
    { name: "no-import-circle", severity: "error", from: {}, to: { circular: true } },
    ...layers.map((layer, position) => ({
      name: `${layer}-imports-only-from-earlier-folders`,
      severity: "error",
      from: { path: `^src/${layer}/` },
      to: { pathNot: `^src/(${layers.slice(0, position + 1).join("|")})/` },
    })),
  ],
  options: { includeOnly: "^src/", tsPreCompilationDeps: true },
};
