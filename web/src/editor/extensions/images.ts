import { notifications } from "@mantine/notifications";
import { Extension, type Editor } from "@tiptap/core";
import type { Node } from "@tiptap/pm/model";
import { Plugin } from "@tiptap/pm/state";
import type { NodeView } from "@tiptap/pm/view";
import { api, rawBody, unwrap } from "../../api";
import { pick } from "../../files/incoming";
import { remoteImage } from "../../ui/remoteImage";

declare module "@tiptap/core" {
  interface Storage {
    images: { pick: () => Promise<void> };
  }
}

const IMAGE_TYPES = "image/png,image/jpeg,image/gif,image/webp";

/** Remote images that the member has asked for in this tab. */
const allowed = new Set<string>();

/** Fetching a remote image tells its host who is reading, and an agent could hide text in its URL. */
function imageView({ attrs }: Node): NodeView {
  const { src, alt, title } = attrs as Record<string, string | null>;
  const source = src ?? "";
  const dom = document.createElement("span");
  dom.dataset.image = "";
  dom.title = title ?? "";
  const show = () => dom.replaceChildren(remoteImage(source, alt ?? ""));

  if (/^(\/api\/v1\/images\/[\w-]+$|data:image\/)/.test(source)) {
    dom.append(Object.assign(new Image(), { alt: alt ?? "", src: source }));
  } else if (allowed.has(source)) show();
  else {
    const button = dom.appendChild(document.createElement("button"));
    const host = URL.parse(source, location.href)?.host;
    button.textContent = `Load ${alt ? `“${alt}”` : "image"}${host ? ` from ${host}` : ""}`;
    button.title = source;
    button.onclick = () => {
      allowed.add(source);
      show();
    };
  }
  return {
    dom,
    ignoreMutation: ({ type }) => type !== "selection",
    stopEvent: ({ target }) => target instanceof HTMLButtonElement,
  };
}

async function upload(editor: Editor, documentId: string, files: File[]) {
  for (const file of files) {
    const id = notifications.show({
      message: `Uploading ${file.name}`,
      loading: true,
      autoClose: false,
    });
    try {
      const request = { params: { path: { id: documentId } }, ...rawBody(file) };
      const { url } = await unwrap(api.POST("/documents/{id}/images", request));
      const image = { type: "image", attrs: { src: url, alt: file.name.replace(/\.\w+$/, "") } };
      // The member may have selected something else meanwhile, which must not be replaced.
      if (!editor.isDestroyed) editor.commands.insertContentAt(editor.state.selection.to, image);
    } catch (error) {
      const { message } = error as Error;
      notifications.show({ color: "red", title: `${file.name} was not added`, message });
    }
    notifications.hide(id);
  }
}

/** Shows images, and uploads those that are picked, pasted or dropped. */
export const images = (documentId: string) =>
  Extension.create({
    name: "images",

    onBeforeCreate() {
      const { editor } = this;
      editor.storage.images.pick = async () =>
        upload(editor, documentId, await pick({ accept: IMAGE_TYPES, multiple: true }));
    },

    addProseMirrorPlugins() {
      const { editor } = this;
      const receive = (transfer: DataTransfer | null) => {
        const files = [...(transfer?.files ?? [])];
        void upload(editor, documentId, files);
        return files.length > 0;
      };
      const plugin = new Plugin({
        props: {
          nodeViews: { image: imageView },
          // Office programs put a picture of the copied text beside the text itself.
          handlePaste: (_view, { clipboardData: data }) =>
            !(data?.getData("text/html") && data.getData("text/plain")) && receive(data),
          handleDrop(view, { dataTransfer, clientX: left, clientY: top }, _slice, moved) {
            if (moved || !dataTransfer?.files.length) return false;
            const dropped = view.posAtCoords({ left, top });
            if (dropped) editor.commands.setTextSelection(dropped.pos);
            return receive(dataTransfer);
          },
        },
      });
      return [plugin];
    },
  });
