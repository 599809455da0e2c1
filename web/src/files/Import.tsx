import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api, rawBody, unwrap } from "../api";
import { lazily } from "../ui";
import type { Job } from "./ImportProgress";
import type { Incoming } from "./incoming";
import { useOpenDocument } from "./mutations";

const ImportProgress = lazily(async () => (await import("./ImportProgress")).ImportProgress);

const PARALLEL_UPLOADS = 4;

/** Stores one file, and gives the id of its document. */
type Send = (path: string, content: Blob) => Promise<string>;

/** The bytes go as they are, so that the server sees the file's own line endings and BOM. */
export function documentInto(folder: string): Send {
  return async (path, content) => {
    const request = { params: { query: { path: `${folder}/${path}` } }, ...rawBody(content) };
    return (await unwrap(api.POST("/documents/import", request))).id;
  };
}

/** Imports files, and opens a single one. One file's failure never stops the others. */
export function useImport() {
  const [job, setJob] = useState<Job>();
  const open = useOpenDocument();

  const { mutate: start } = useMutation({
    async mutationFn({ files, send }: { files: Promise<Incoming[]>; send: Send }) {
      const queue = await files;
      if (queue.length === 0) return;
      const job: Job = {
        total: queue.length,
        imported: 0,
        failures: [],
        stop: new AbortController(),
      };
      const { signal } = job.stop;
      setJob({ ...job });

      const upload = async ({ path, read }: Incoming) => {
        const id = await send(path, await read());
        job.imported += 1;
        if (job.total > 1 || signal.aborted) return;
        job.stop.abort();
        setJob(undefined);
        await open(id);
      };
      const remaining = queue.values();
      const work = async () => {
        for (const file of remaining) {
          await upload(file).catch(({ message }: Error) =>
            job.failures.push({ path: file.path, reason: message }),
          );
          if (signal.aborted) return;
          setJob({ ...job });
        }
      };
      await Promise.all(Array.from({ length: PARALLEL_UPLOADS }, work));
    },
  });

  const close = () => {
    job?.stop.abort();
    setJob(undefined);
  };
  return { start, progress: job && <ImportProgress job={job} onClose={close} /> };
}
