import { createTheme, type CSSVariablesResolver, type MantineColorScheme } from "@mantine/core";

export const SCHEMES: { value: MantineColorScheme; label: string }[] = [
  { value: "auto", label: "System" },
  { value: "light", label: "Light" },
  { value: "dark", label: "Dark" },
];

export const theme = createTheme({
  fontFamily: "Inter, system-ui, sans-serif",
  fontSizes: { xs: "0.75rem", sm: "0.8125rem", md: "0.875rem", lg: "1rem", xl: "1.25rem" },
  headings: {
    fontWeight: "600",
    sizes: { h1: { fontSize: "1.375rem" }, h2: { fontSize: "1rem" }, h3: { fontSize: "0.875rem" } },
  },
  primaryColor: "brand",
  primaryShade: 6,
  defaultRadius: 6,
  cursorType: "pointer",
  respectReducedMotion: true,
  // prettier-ignore
  colors: {
    brand: ["#f0f1fd", "#e0e2fa", "#c3c7f5", "#a5abf2", "#8d94ee", "#6a72e0", "#4f56d3", "#4248bb", "#373c9c", "#2d317a"],
    gray: ["#f8f8f9", "#f1f1f3", "#e8e8eb", "#dfdfe3", "#d2d2d8", "#9a9aa5", "#62626d", "#4a4a54", "#303038", "#1b1b20"],
    dark: ["#e6e6ea", "#bcbcc5", "#9696a2", "#6c6c78", "#34343c", "#292930", "#202026", "#18181c", "#111114", "#0b0b0d"],
  },
  components: {
    Button: { defaultProps: { size: "xs", fz: "sm", fw: 500 } },
    ActionIcon: { defaultProps: { variant: "subtle", color: "gray" } },
    Badge: { defaultProps: { variant: "light", radius: "sm", tt: "none", fw: 500, lts: 0 } },
    Loader: { defaultProps: { size: "sm" } },
    InputWrapper: {
      styles: {
        label: { fontWeight: 500, marginBottom: 2 },
        description: { fontSize: "0.75rem" },
        required: { display: "none" },
      },
    },
    Anchor: { defaultProps: { inherit: true } },
    Menu: { defaultProps: { shadow: "md", radius: 8 } },
    Popover: { defaultProps: { shadow: "md", radius: 8 } },
    Tooltip: { defaultProps: { openDelay: 400, fz: "xs" } },
    Drawer: {
      defaultProps: {
        overlayProps: { backgroundOpacity: 0.35 },
        closeButtonProps: { "aria-label": "Close" },
      },
      styles: { title: { fontWeight: 600 } },
    },
    Modal: {
      defaultProps: {
        radius: 12,
        padding: "lg",
        yOffset: "12vh",
        overlayProps: { backgroundOpacity: 0.35 },
        closeButtonProps: { "aria-label": "Close" },
      },
      styles: {
        content: { border: "1px solid var(--cr-border)" },
        title: { fontWeight: 600, fontSize: "1rem" },
      },
    },
  },
});

/** The product's own colours, as `--cr-…` variables that follow the colour scheme. */
export const cssVariables: CSSVariablesResolver = () => ({
  variables: { "--cr-header-height": "48px" },
  light: {
    "--mantine-color-text": "#1b1b20",
    "--cr-canvas": "#f6f6f8",
    "--cr-surface": "#ffffff",
    "--cr-raised": "#ffffff",
    "--cr-subtle": "#f6f6f8",
    "--cr-hover": "rgb(20 20 40 / 5%)",
    "--cr-selected": "rgb(20 20 40 / 8%)",
    "--cr-border": "#e6e6ea",
    "--cr-muted": "#62626d",
    "--cr-accent": "#4f56d3",
    "--cr-attention": "#a35a00",
    "--cr-attention-bg": "#fff8ec",
    "--cr-success": "#1a7340",
    "--cr-success-bg": "#dcf5e4",
    "--cr-danger": "#b3261e",
    "--cr-danger-bg": "#fde7e5",
  },
  dark: {
    "--cr-canvas": "#111114",
    "--cr-surface": "#18181c",
    "--cr-raised": "#232329",
    "--cr-subtle": "#1c1c21",
    "--cr-hover": "rgb(255 255 255 / 5%)",
    "--cr-selected": "rgb(255 255 255 / 9%)",
    "--cr-border": "#2a2a31",
    "--cr-muted": "#9696a2",
    "--cr-accent": "#8d94ee",
    "--cr-attention": "#f0b35a",
    "--cr-attention-bg": "#282117",
    "--cr-success": "#74d69b",
    "--cr-success-bg": "#16352a",
    "--cr-danger": "#f59a93",
    "--cr-danger-bg": "#3d1f20",
  },
});
