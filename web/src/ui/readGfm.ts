import { gfmFromMarkdown } from "mdast-util-gfm";
import { gfm } from "micromark-extension-gfm";

/** The half of remark-gfm that reads. Its other half, which writes, would be in every chat's script. */
export function readGfm(this: { data: () => object }) {
  Object.assign(this.data(), {
    micromarkExtensions: [gfm()],
    fromMarkdownExtensions: [gfmFromMarkdown()],
  });
}
