/** The editor is the largest script by far, so the page around it is drawn without waiting for it. */
import { lazily, LoadingState } from "../ui";
import { DocumentHeader } from "./DocumentHeader";

export const DocumentPage = lazily(
  async () => (await import("./DocumentPage")).DocumentPage,
  <>
    <DocumentHeader title="Document" />
    <LoadingState />
  </>,
);

export const EmbeddedDocument = lazily(
  async () => (await import("./DocumentPage")).EmbeddedDocument,
  <LoadingState />,
);
