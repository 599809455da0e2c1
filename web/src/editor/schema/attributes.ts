import type { Attribute } from "@tiptap/core";

/** An optional text attribute that survives copy and paste as `data-{name}`. */
export function textAttribute(name: string): Attribute {
  return {
    default: null,
    parseHTML: (element) => element.getAttribute(`data-${name}`),
    renderHTML: (attributes) => ({ [`data-${name}`]: attributes[name] as string | null }),
  };
}

/** An optional true or false that survives copy and paste as `data-{name}`. */
export function flagAttribute(name: string): Attribute {
  return {
    ...textAttribute(name),
    parseHTML: (element) => {
      const value = element.getAttribute(`data-${name}`);
      return value === null ? null : value === "true";
    },
  };
}
