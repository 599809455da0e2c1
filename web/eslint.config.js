import js from "@eslint/js";
import reactHooks from "eslint-plugin-react-hooks";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig(
  { ignores: ["dist", "test-results", "playwright-report", "src/api/schema.d.ts"] },
  js.configs.recommended,
  typescript.configs.strict,
  { files: ["src/**"], extends: [reactHooks.configs.flat.recommended] },
  // Playwright reads a fixture's needs from its first parameter, which may be an empty pattern.
  { rules: { "no-empty-pattern": ["error", { allowObjectPatternsAsParameters: true }] } },
);
