import react from "@vitejs/plugin-react";
import { defineConfig } from "vitest/config";

// The server checks that Origin matches Host, so the proxy passes both on unchanged.
const server = { target: "http://127.0.0.1:7420", changeOrigin: false, ws: true };

export default defineConfig({
  plugins: [react()],
  build: {
    // The server's content security policy allows fonts as files, not as data URLs.
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 1000,
  },
  server: { proxy: { "/api": server, "/live": server, "/hocuspocus": server } },
  test: {
    include: ["src/**/*.test.ts", "interop/**/*.test.ts"],
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
