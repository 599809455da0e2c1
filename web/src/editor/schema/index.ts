// The nodes and marks of a document. The server reads and writes exactly this shape (see
// docs/markdown.md), and a client deletes from the shared document whatever its schema rejects,
// so every change here needs the same change in `markdoc` and a new SCHEMA_VERSION.
import type { Extensions } from "@tiptap/core";
import { Blockquote } from "@tiptap/extension-blockquote";
import { Bold } from "@tiptap/extension-bold";
import { Document } from "@tiptap/extension-document";
import { HardBreak } from "@tiptap/extension-hard-break";
import { Heading } from "@tiptap/extension-heading";
import { HorizontalRule } from "@tiptap/extension-horizontal-rule";
import { Italic } from "@tiptap/extension-italic";
import { Strike } from "@tiptap/extension-strike";
import { Text } from "@tiptap/extension-text";

import { codeBlock, footnoteDefinition, htmlBlock, linkDefinition, paragraph } from "./blocks";
import { code, image, link, nesting, raw } from "./inline";
import { lists } from "./lists";
import { tables } from "./tables";

export { SENTINEL_LANGUAGE, fencedLanguage } from "./blocks";

/** Equals `markdoc::SCHEMA_VERSION`. */
export const SCHEMA_VERSION = 1;

export const schemaExtensions: Extensions = [
  Document,
  Text,
  paragraph,
  Heading,
  Blockquote,
  codeBlock,
  HorizontalRule,
  ...lists,
  ...tables,
  htmlBlock,
  linkDefinition,
  footnoteDefinition,
  HardBreak,
  image,
  link,
  Bold,
  Italic,
  Strike,
  code,
  raw,
  nesting,
];
