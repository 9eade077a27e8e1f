import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

// A folder of src/ imports only from those before it.
const layers =
  "core runtime tree languages parsers scopes similarity dataset mine pairs metrics transform report models experiments cli".split(
    " ",
  );

const layerRules = layers.map((layer, position) => ({
  files: [`src/${layer}/**`],
  rules: {
    "no-restricted-imports": [
      "error",
      {
        patterns: [
          {
            regex: `^(\\.\\./)+(${[...layers.slice(position + 1).map((later) => `${later}/`), "index\\.js"].join("|")})`,
            message: `src/${layer} may import only from: ${layers.slice(0, position).join(", ") || "itself"}.`,
          },
        ],
      },
    ],
  },
}));

export default defineConfig(
  { ignores: ["dist", "out", "test/fixtures/languages"] },
  js.configs.recommended,
  typescript.configs.recommended,
  { languageOptions: { globals: globals.node } },
  {
    files: ["src/**"],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: { "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }] },
  },
  layerRules,
);
