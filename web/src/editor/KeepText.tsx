import { Button, Group } from "@mantine/core";
import { IconCheck, IconCopy, IconDownload } from "@tabler/icons-react";
import { useState, type ReactNode } from "react";
import { saveFile } from "../files/download";

/** Browsers withhold `navigator.clipboard` on plain HTTP, and the copy event works everywhere. */
function copyText(text: string): boolean {
  const fill = (event: ClipboardEvent) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
    event.stopPropagation();
  };
  document.addEventListener("copy", fill, { capture: true });
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", fill, { capture: true });
  return copied;
}

interface Props {
  /** The name of the downloaded file. */
  name: string;
  text: string;
  children?: ReactNode;
}

/** The ways to take along a text that is not in the document. */
export function KeepText({ name, text, children }: Props) {
  const [copied, setCopied] = useState(false);
  return (
    <Group gap="xs">
      <Button
        variant="default"
        leftSection={copied ? <IconCheck size={14} /> : <IconCopy size={14} />}
        onClick={() => setCopied(copyText(text))}
      >
        {copied ? "Copied" : "Copy text"}
      </Button>
      <Button
        variant="default"
        leftSection={<IconDownload size={14} />}
        onClick={() => saveFile(name, new Blob([text], { type: "text/plain" }))}
      >
        Download
      </Button>
      {children}
    </Group>
  );
}
