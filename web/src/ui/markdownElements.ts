/**
 * Markdown as React elements. Raw HTML becomes text, and an address that could run a script is
 * dropped. react-markdown does the same with the same parser, but brings a plugin system and a table
 * of all HTML attributes, which would add a third to what every chat loads for its Markdown.
 */
import type { Element, Nodes } from "hast";
import { fromMarkdown } from "mdast-util-from-markdown";
import { gfmFromMarkdown } from "mdast-util-gfm";
import { toHast } from "mdast-util-to-hast";
import { gfm } from "micromark-extension-gfm";
import { createElement, Fragment, type ComponentType, type ReactNode } from "react";

export interface Parts {
  Anchor: ComponentType<{ href: string; children?: ReactNode }>;
  Image: ComponentType<{ src: string; alt: string }>;
}

const GFM = { extensions: [gfm()], mdastExtensions: [gfmFromMarkdown()] };
const SAFE_PROTOCOL = /^(https?|ircs?|mailto|xmpp):$/;
/** React allows no text in these, not even the line breaks between their rows. */
const TABLE_FRAME = ["table", "thead", "tbody", "tr"];

export function markdownElements(text: string, parts: Parts): ReactNode {
  return draw(toHast(fromMarkdown(text, GFM), { allowDangerousHtml: true }), parts);
}

function draw(node: Nodes, parts: Parts): ReactNode {
  if (!("children" in node)) return "value" in node ? node.value : null;
  const isFrame = node.type === "element" && TABLE_FRAME.includes(node.tagName);
  const children = node.children
    .filter(({ type }) => !isFrame || type === "element")
    .map((child) => draw(child, parts));
  if (node.type === "root") return createElement(Fragment, null, ...children);

  const { tagName, properties } = node;
  if (tagName === "img") {
    const [src, alt] = [properties.src, String(properties.alt ?? "")];
    return isSafe(src) ? createElement(parts.Image, { src, alt }) : alt;
  }
  if (tagName !== "a") return createElement(tagName, attributesOf(node), ...children);
  const { href } = properties;
  return isSafe(href)
    ? createElement(parts.Anchor, { href }, ...children)
    : createElement(Fragment, null, ...children);
}

function isSafe(address: unknown): address is string {
  // Any base will do: it only gives a relative address a protocol.
  const base = "http://relative";
  if (typeof address !== "string" || !address || !URL.canParse(address, base)) return false;
  return SAFE_PROTOCOL.test(new URL(address, base).protocol);
}

function attributesOf({ properties: { id, start, type, checked, disabled, align } }: Element) {
  return { id, start, type, checked, disabled, style: align ? { textAlign: align } : undefined };
}
