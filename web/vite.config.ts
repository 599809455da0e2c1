import react from "@vitejs/plugin-react";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { brotliCompress } from "node:zlib";
import { defineConfig, type Plugin } from "vitest/config";

// The server checks that Origin matches Host, so the proxy passes both on unchanged.
const server = { target: "http://127.0.0.1:7420", changeOrigin: false, ws: true };

/** The server sends these as they are. */
const compressAssets: Plugin = {
  name: "compress-assets",
  async writeBundle({ dir = "" }, bundle) {
    const compress = async (file: string) =>
      writeFile(`${file}.br`, await promisify(brotliCompress)(await readFile(file)));
    const names = Object.keys(bundle).filter((name) => /\.(js|css)$/.test(name));
    await Promise.all(names.map((name) => compress(join(dir, name))));
  },
};

export default defineConfig({
  plugins: [react(), compressAssets],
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
