import { defineConfig } from "@playwright/test";
import tests from "../playwright.config";

export default defineConfig(tests, {
  testDir: ".",
  testMatch: "browser.ts",
  reporter: "list",
  timeout: 600_000,
});
