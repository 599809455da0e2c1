import type { Model } from "../api";

export interface Preset {
  label: string;
  api: Model["api"];
  url: string;
  needsKey?: boolean;
}

/** Where each kind of model server listens unless it was told otherwise. */
export const PRESETS = [
  { label: "Ollama", api: "openai", url: "http://127.0.0.1:11434/v1" },
  { label: "llama.cpp", api: "openai", url: "http://127.0.0.1:8080/v1" },
  { label: "vLLM", api: "openai", url: "http://127.0.0.1:8000/v1" },
  { label: "OpenAI", api: "openai", url: "https://api.openai.com/v1", needsKey: true },
  { label: "OpenRouter", api: "openai", url: "https://openrouter.ai/api/v1", needsKey: true },
  { label: "Anthropic", api: "anthropic", url: "https://api.anthropic.com/v1", needsKey: true },
] as const satisfies Preset[];

export const API_LABELS = { openai: "OpenAI-compatible API", anthropic: "Anthropic API" };
