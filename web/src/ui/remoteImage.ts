/**
 * The app's content security policy lets it fetch nothing from another host, so that no slip in
 * rendering can. An image that a member asks for goes in an empty frame that has a policy of its own.
 */
export function remoteImage(src: string, alt: string): HTMLIFrameElement {
  const frame = Object.assign(document.createElement("iframe"), {
    src: "/image-frame.html",
    title: alt || "Image",
    tabIndex: -1,
  });
  // Clicks belong to the page, where they select the image or follow its link.
  frame.style.cssText =
    "border: 0; border-radius: 6px; max-width: 100%; vertical-align: bottom; pointer-events: none";
  frame.onload = () => {
    const page = frame.contentDocument;
    if (!page) return;
    const image = page.body.appendChild(page.createElement("img"));
    page.documentElement.style.colorScheme = getComputedStyle(frame).colorScheme;
    image.style.cssText = "position: fixed; inset: 0; width: 100%; height: 100%";
    image.onload = () => {
      const { naturalWidth: width, naturalHeight: height } = image;
      frame.style.cssText += `; width: ${width}px; height: auto; aspect-ratio: ${width} / ${height}`;
    };
    Object.assign(image, {
      alt,
      referrerPolicy: "no-referrer",
      src: URL.parse(src, location.href),
    });
  };
  return frame;
}
