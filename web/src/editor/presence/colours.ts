/** Each is dark enough to carry white text. */
const COLOURS = ["#c2410c", "#0f766e", "#1d4ed8", "#be185d", "#4d7c0f", "#0e7490", "#a16207"];

export const AGENT_COLOUR = "#7c3aed";

/** A person has the same colour in every tab. */
export function colourOf(name: string): string {
  const hash = [...name].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 9973, 0);
  return COLOURS[hash % COLOURS.length] ?? AGENT_COLOUR;
}
